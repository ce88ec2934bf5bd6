package engine

import "nesso/engine/internal/apply"

// ShrinkLane lets a few rows take the bulk lane, in several batches.
func (e *Engine) ShrinkLane() {
	e.data.LaneSizes = apply.Sizes{Few: 2, SmallBatch: 6, LargeBatch: 6, Load: 1}
}
