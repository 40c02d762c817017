package jqcmd

import "strings"

// palette returns jq's colours with those of JQ_COLORS in their place. If the
// setting is malformed, it returns jq's and reports false.
func palette(setting string) (_ *[8]string, ok bool) {
	colors := [8]string{"0;90", "0;39", "0;39", "0;39", "0;32", "1;39", "1;39", "1;34"}
	if strings.Trim(setting, "0123456789;:") != "" {
		return &colors, false
	}
	if setting != "" {
		copy(colors[:], strings.Split(strings.TrimSuffix(setting, ":"), ":"))
	}
	return &colors, true
}
