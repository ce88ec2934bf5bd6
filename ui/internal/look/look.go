// Package look is the window's theme: its colours, its spacing, and the tones that give a colour its meaning.
package look

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/assets"
)

// The theme's own colours, beside Fyne's.
const (
	ColorSurface  fyne.ThemeColorName = "surface"  // cards and bars
	ColorLine     fyne.ThemeColorName = "line"     // their edges
	colorMuted    fyne.ThemeColorName = "muted"    // text of second rank
	ColorPractice fyne.ThemeColorName = "practice" // the banner of practice mode
	ColorRing     fyne.ThemeColorName = "ring"     // around what has the keyboard

	colorNeutralTint fyne.ThemeColorName = "neutralTint"
	colorAccentTint  fyne.ThemeColorName = "accentTint"
	colorGoodTint    fyne.ThemeColorName = "goodTint"
	colorWarnTint    fyne.ThemeColorName = "warnTint"
	colorBadTint     fyne.ThemeColorName = "badTint"
)

// The spacing that all screens share.
const (
	GapTiny  = 4
	GapSmall = 8
	Gap      = 14
	Margin   = 22 // around a page
	Radius   = 10 // of a card's corners
)

// palette holds each colour as RGBA, light and then dark.
var palette = map[fyne.ThemeColorName][2]uint32{
	theme.ColorNameBackground:          {0xf4f5f9ff, 0x14161dff},
	ColorSurface:                       {0xffffffff, 0x1d2029ff},
	ColorLine:                          {0xdfe2ebff, 0x30343fff},
	theme.ColorNameForeground:          {0x1b2030ff, 0xe8eaf1ff},
	colorMuted:                         {0x5d6579ff, 0xa0a7b8ff},
	theme.ColorNamePlaceHolder:         {0x7c8498ff, 0x858c9eff},
	theme.ColorNameDisabled:            {0x8b92a4ff, 0x737a8cff},
	theme.ColorNamePrimary:             {0x4349d6ff, 0x959bffff},
	theme.ColorNameHyperlink:           {0x4349d6ff, 0x959bffff},
	theme.ColorNameForegroundOnPrimary: {0xffffffff, 0x12142bff},
	theme.ColorNameSuccess:             {0x157347ff, 0x5fd39aff},
	theme.ColorNameForegroundOnSuccess: {0xffffffff, 0x14161dff},
	theme.ColorNameWarning:             {0x955800ff, 0xf2b84bff},
	theme.ColorNameForegroundOnWarning: {0xffffffff, 0x14161dff},
	theme.ColorNameError:               {0xc02a37ff, 0xff858dff},
	theme.ColorNameForegroundOnError:   {0xffffffff, 0x14161dff},
	theme.ColorNameButton:              {0x2a35701a, 0xc0caff1f},
	theme.ColorNameDisabledButton:      {0x2a35700d, 0xc0caff0d},
	theme.ColorNameInputBackground:     {0x2a35700a, 0xc0caff10},
	theme.ColorNameInputBorder:         {0xa6adc0ff, 0x636a80ff},
	theme.ColorNameHeaderBackground:    {0xf4f5f9ff, 0x242833ff},
	theme.ColorNameMenuBackground:      {0xffffffff, 0x262a36ff},
	theme.ColorNameOverlayBackground:   {0xffffffff, 0x1d2029ff},
	theme.ColorNameSeparator:           {0xe6e8f0ff, 0x2b2f3aff},
	theme.ColorNameHover:               {0x1b203010, 0xffffff14},
	theme.ColorNameFocus:               {0x4349d640, 0x959bff50},
	theme.ColorNameSelection:           {0x4349d626, 0x959bff38},
	theme.ColorNameShadow:              {0x1b203038, 0x00000080},
	theme.ColorNameScrollBar:           {0x1b203060, 0xffffff60},
	ColorRing:                          {0x1b2030ff, 0xffffffff},
	ColorPractice:                      {0xffd666ff, 0x6b4e00ff},
	colorNeutralTint:                   {0xeceef4ff, 0x2a2e3aff},
	colorAccentTint:                    {0xeaebfdff, 0x282b4dff},
	colorGoodTint:                      {0xe2f5eaff, 0x17332aff},
	colorWarnTint:                      {0xfff1d2ff, 0x3a2f17ff},
	colorBadTint:                       {0xfde8e9ff, 0x3f2026ff},
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            13.5,
	theme.SizeNameCaptionText:     12,
	theme.SizeNameSubHeadingText:  16,
	theme.SizeNameHeadingText:     22,
	theme.SizeNameInlineIcon:      18,
	theme.SizeNameInputRadius:     7,
	theme.SizeNameSelectionRadius: 6,
	theme.SizeNameScrollBar:       10,
	theme.SizeNameScrollBarSmall:  4,
}

// Logo is Nesso's icon.
var Logo = fyne.NewStaticResource("nesso.png", assets.Icon)

// Theme is Nesso's look. The setting is "light" or "dark"; anything else follows the system.
func Theme(setting string) fyne.Theme { return nessoTheme{theme.DefaultTheme(), setting} }

type nessoTheme struct {
	fyne.Theme
	setting string
}

func (l nessoTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	column := 0
	if l.setting == "dark" || l.setting != "light" && variant == theme.VariantDark {
		variant, column = theme.VariantDark, 1
	} else {
		variant = theme.VariantLight
	}
	both, ok := palette[name]
	if !ok {
		return l.Theme.Color(name, variant)
	}
	c := both[column]
	return color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
}

func (l nessoTheme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return l.Theme.Size(name)
}

// Tone is what a colour means. Each has an icon too, so that colour never speaks alone.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Quiet
	Info
	Good
	Warn
	Bad
)

// Color is the tone's colour for text and icons.
func (t Tone) Color() fyne.ThemeColorName {
	return [...]fyne.ThemeColorName{
		theme.ColorNameForeground, colorMuted, theme.ColorNamePrimary,
		theme.ColorNameSuccess, theme.ColorNameWarning, theme.ColorNameError,
	}[t]
}

// Tint is the tone's colour for backgrounds.
func (t Tone) Tint() fyne.ThemeColorName {
	return [...]fyne.ThemeColorName{colorNeutralTint, colorNeutralTint, colorAccentTint, colorGoodTint, colorWarnTint, colorBadTint}[t]
}

// Icon is the tone's usual icon.
func (t Tone) Icon() fyne.Resource {
	return [...]func() fyne.Resource{
		theme.InfoIcon, theme.RadioButtonIcon, theme.InfoIcon, theme.ConfirmIcon, theme.WarningIcon, theme.ErrorIcon,
	}[t]()
}

// Paint gives an icon in the tone's colour.
func (t Tone) Paint(icon fyne.Resource) fyne.Resource {
	return theme.NewColoredResource(icon, t.Color())
}
