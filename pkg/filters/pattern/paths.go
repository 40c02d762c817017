package pattern

import (
	"path"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/filters/pattern/shell"
)

const noDirectory = "the input does not give the working directory; " +
	"start the agent with streamq run, or begin the path with */"

// A pathRule is a pattern's argument, as globs for each way to write a path.
type pathRule struct{ absolute, relative globs }

// newPathRule reads a path as Claude Code does: //x is absolute, ~/x is in a home
// folder, and a bare name is looked for at any depth. /x may be absolute, or start
// at the working directory. A folder covers what is in it.
func newPathRule(argument string) pathRule {
	argument = strings.ReplaceAll(argument, `\`, "/")
	clean := path.Clean(argument)
	var r pathRule
	switch {
	case strings.HasPrefix(argument, "//"), hasDrive(argument):
		r.absolute = globs{clean}
	case strings.HasPrefix(argument, "~/"):
		for _, home := range []string{"~", "/root", "/home/*", "/Users/*", "*:/Users/*"} {
			r.absolute = append(r.absolute, home+clean[1:])
		}
	case argument[0] == '/':
		r = pathRule{globs{clean}, globs{clean[1:]}}
	case argument[0] == '*':
		r = pathRule{globs{clean}, globs{clean, strings.TrimPrefix(clean, "*/")}}
	case !strings.Contains(strings.TrimSuffix(argument, "/"), "/"):
		r.relative = globs{clean, "*/" + clean}
	default:
		r.relative = globs{clean}
	}
	return pathRule{r.absolute.withFolders(), r.relative.withFolders()}
}

// withFolders adds the globs in which **/ stands for no folder, and those for a folder's content.
func (g globs) withFolders() globs {
	const maxGlobs = 64
	for i := 0; i < len(g) && len(g) < maxGlobs; i++ {
		if before, after, ok := strings.Cut(g[i], "**/"); ok {
			g[i] = before + "*/" + after
			g = append(g, before+after)
			i--
		}
	}
	for _, glob := range slices.Clone(g) {
		g = append(g, glob+"/*")
	}
	return g
}

func matchPaths(argument string, c Call) match {
	if c.Subject == "" {
		return match{doubt: "the input does not show the call's path" + withoutArgument}
	}
	rule := newPathRule(argument)
	m := match{all: true}
	for name := range strings.SplitSeq(c.Subject, "\n") {
		matches, possible := rule.match(cleanPath(name), cleanPath(c.Dir))
		m.some = m.some || matches
		m.all = m.all && matches
		if possible {
			m.likely = true
			m.doubt = noDirectory
		}
	}
	m.ran = m.some
	return m
}

// match reports whether a path matches or, for want of a directory, whether it could.
func (r pathRule) match(name, dir string) (matches, possible bool) {
	if isAbsolute(dir) {
		if !isAbsolute(name) {
			name = path.Join(dir, name)
		}
		return r.absolute.match(name) || r.relative.match(relativeTo(dir, name)), false
	}
	if !isAbsolute(name) {
		if r.relative.match(name) {
			return true, false
		}
		// Only a rule from the root depends on where a relative path starts.
		fromRoot := len(r.absolute) > 0 && r.absolute[0][0] != '*'
		return false, fromRoot && r.absolute[:1].mayMatch(shell.Unknown+"/"+strings.ReplaceAll(name, "../", ""))
	}
	// A name that may stand at any depth needs no directory.
	anywhere := len(r.relative) > 1 && r.relative[1] == "*/"+r.relative[0]
	if r.absolute.match(name) || anywhere && matchGlob(r.relative[0], path.Base(name)) {
		return true, false
	}
	for rest, more := name, true; more; {
		_, rest, more = strings.Cut(rest, "/")
		if more && r.relative.match(rest) {
			return false, true
		}
	}
	return false, slices.ContainsFunc(r.relative, func(glob string) bool { return strings.HasPrefix(glob, "..") })
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func hasDrive(name string) bool { return len(name) > 2 && name[1:3] == ":/" }

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~/") || hasDrive(name)
}

// relativeTo is filepath.Rel for the agent's system, which may not be this one.
func relativeTo(dir, name string) string {
	up := ""
	for ; dir != "/" && dir != "."; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(name+"/", dir+"/"); ok {
			return path.Clean(up + rest)
		}
		up += "../"
	}
	return up + strings.TrimPrefix(name, "/")
}
