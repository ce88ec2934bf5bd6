package home

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

const (
	chartRuns   = 30
	chartHeight = 34
	leastBar    = 3
)

// chart has a bar for each of the last runs, oldest on the left, as tall as what the run changed.
// A run that went wrong has a full red bar, and is counted in words.
func chart(env *screen.Env, runs []report.Run) fyne.CanvasObject {
	runs = runs[:min(len(runs), chartRuns)]
	most, failed := 1, 0
	for _, run := range runs {
		if run.Status != report.Suspect {
			most = max(most, changed(run))
		}
	}
	heights, bars := make(barLayout, chartRuns), make([]fyne.CanvasObject, chartRuns)
	for i := range bars {
		colour := look.ColorLine
		if age := chartRuns - 1 - i; age < len(runs) {
			// The square root keeps ordinary nights visible beside a first load.
			heights[i], colour = float32(math.Sqrt(float64(changed(runs[age]))/float64(most))), theme.ColorNamePrimary
			switch status := runs[age].Status; {
			case status == report.Held || status == report.ReadMode || runs[age].Cancelled || runs[age].Undone:
				colour = theme.ColorNameDisabled
			case status == report.Suspect:
				heights[i], colour = 1, look.Warn.Color()
			case status == report.Failed || status == report.FileRejected:
				heights[i], colour, failed = 1, theme.ColorNameError, failed+1
			}
		}
		bars[i] = kit.Rounded(colour, "", 1.5, kit.Stack(0))
	}
	caption := env.T("ui.home.chart_empty")
	if len(runs) > 0 {
		caption = env.Say(report.Say("ui.home.chart").Count(len(runs)))
	}
	if failed > 0 {
		caption += " · " + env.Say(report.Say("ui.home.chart_failed").Count(failed))
	}
	return kit.Stack(look.GapTiny, kit.Caption(caption), container.New(heights, bars...))
}

func changed(run report.Run) int {
	c := run.Counts
	return c.Create + c.Update + c.Reopen + c.Close + c.Send
}

// barLayout holds each bar's share of the height.
type barLayout []float32

func (barLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, chartHeight) }

func (b barLayout) Layout(bars []fyne.CanvasObject, size fyne.Size) {
	step := float64(size.Width) / float64(len(bars))
	for i, bar := range bars {
		height := max(leastBar, float32(math.Round(float64(b[i]*size.Height))))
		bar.Move(fyne.NewPos(float32(math.Round(float64(i)*step)), size.Height-height))
		bar.Resize(fyne.NewSize(float32(max(1, math.Floor(step)-3)), height))
	}
}
