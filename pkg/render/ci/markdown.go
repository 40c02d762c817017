package ci

import "strings"

// backticks returns a run of them that is longer than any in text.
func backticks(text string, least int) string {
	longest := least - 1
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

// breakBackticks shortens the runs of them, since parsers limit a fence's length.
func breakBackticks(text string) string {
	return strings.ReplaceAll(text, "````````", "```````\u200b`")
}

func codeSpan(line string) string {
	if line == "" {
		return ""
	}
	line = breakBackticks(line)
	fence := backticks(line, 1)
	if len(fence) > 1 {
		line = " " + line + " "
	}
	return fence + line + fence
}

func codeBlock(text string) string {
	text = breakBackticks(text)
	fence := backticks(text, 3)
	return fence + "text\n" + text + "\n" + fence + "\n"
}

// escapeMarkdown is for our own sentences, which can hold a tool's name.
func escapeMarkdown(line string) string {
	var out strings.Builder
	for _, r := range strings.NewReplacer("://", ":\u200b//", "www.", "www\u200b.", "@", "@\u200b").Replace(line) {
		if strings.ContainsRune("\\`*_[]<>&#|~$!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// codeCell is codeSpan for a table, where a bar would end the cell even in code.
func codeCell(line string) string { return codeSpan(strings.ReplaceAll(line, "|", "¦")) }
