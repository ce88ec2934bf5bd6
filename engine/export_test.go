package engine

import "nesso/engine/internal/apply"

// ShrinkLane lets a few rows take the bulk lane, in several batches.
func (e *Engine) ShrinkLane() { e.data.LaneSizes = apply.Sizes{Few: 2, Batch: 6, Load: 1} }
