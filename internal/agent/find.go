package agent

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Call is a place in a command line where an agent is started.
type Call struct {
	// Program is the entry of [Finder.Programs] that was found, or "" for one that was assumed.
	Program string
	// Args are the words after the program. In a script, a word that only the shell
	// can work out, such as "$PROMPT", is given as it is written.
	Args []string
	// Env holds variables to add, as NAME=value.
	Env []string
	// Dir is the directory that the agent starts in, or "" if that is not known.
	Dir string
	// Wrapped is true if another program runs first, and Remote if the agent runs in
	// a container or on another host, with files of its own.
	Wrapped, Remote bool
	// Disposable is true if those files are gone when it ends.
	Disposable bool
}

// A Finder finds agents behind the programs that wrap them: env, timeout, npx,
// docker run, ssh, sh -c and the like.
type Finder struct {
	// Programs are the agents' names as programs, and as npm packages.
	Programs []string
	// Assume takes the innermost program for an agent, if none has one of those names.
	Assume bool
	// Dir is the directory that the command starts in.
	Dir string
}

// Rewrite returns the command with the Args and Env that edit gives each call.
func (f Finder) Rewrite(command []string, edit func(*Call)) []string {
	r := rewriter{programs: f.Programs, edit: edit}
	rewritten := r.command(command, Call{Dir: f.Dir})
	if r.calls == 0 && f.Assume {
		r.assume = true
		rewritten = r.command(command, Call{Dir: f.Dir})
	}
	return rewritten.withAssignments()
}

type rewriter struct {
	programs []string
	assume   bool
	edit     func(*Call)
	calls    int
}

// rewritten is a command, and the variables that it still has to be given.
type rewritten struct{ words, env []string }

func (c rewritten) withAssignments() []string { return slices.Concat(c.env, c.words) }

func (c rewritten) after(words []string) rewritten {
	return rewritten{slices.Concat(words, c.words), c.env}
}

// command rewrites words, which run in the place that at describes.
func (r *rewriter) command(words []string, at Call) rewritten {
	if n := countAssignments(words); n > 0 {
		return r.command(words[n:], at).after(words[:n])
	}
	if len(words) == 0 {
		return rewritten{}
	}
	at.Program = r.named(words[0])
	if at.Program != "" {
		return r.call(words, at)
	}
	inner := at
	inner.Wrapped = true
	if w, ok := wrapperOf(words[0]); ok {
		return r.wrapped(w, words, inner)
	}
	// Most other runners take their command after "--".
	for i := 1; i < len(words); i++ {
		isCommand := words[i-1] == "--" && !r.assume
		if isCommand || r.assume && r.named(words[i]) != "" && !strings.HasPrefix(words[i-1], "-") {
			return r.command(words[i:], inner).after(words[:i])
		}
	}
	if r.assume {
		return r.call(words, inner)
	}
	return rewritten{words: words}
}

func (r *rewriter) call(words []string, call Call) rewritten {
	r.calls++
	call.Args = slices.Clone(words[1:])
	r.edit(&call)
	return rewritten{slices.Concat(words[:1], call.Args), call.Env}
}

func (r *rewriter) wrapped(w wrapper, words []string, at Call) rewritten {
	start, options := w.split(words)
	if start >= len(words) && r.assume {
		return r.call(words, at) // It only has a wrapper's name.
	}
	if start >= len(words) {
		return rewritten{words: words}
	}
	if w.isRemote {
		at.Remote = true
		at.Disposable = at.Disposable || w.takes != scriptWords && slices.Contains(words[:start], "run")
		at.Dir = ""
	}
	for name := range strings.FieldsSeq(w.chdir) {
		if dir, ok := options[name]; ok {
			at.Dir = changeDir(at.Dir, dir)
		}
	}
	if _, hasScript := options["-c"]; hasScript && w.takes == aScript {
		script := r.script(words[start], at)
		return rewritten{words: slices.Concat(words[:start], []string{script}, words[start+1:])}
	}
	switch w.takes {
	case scriptWords:
		script := strings.Join(words[start:], " ")
		if changed := r.script(script, at); changed != script {
			return rewritten{words: append(slices.Clone(words[:start]), changed)}
		}
		return rewritten{words: words}
	case anImage:
		return r.container(words, start, at)
	}
	inner := r.command(words[start:], at)
	if w.dropsEnv && len(inner.env) > 0 {
		inner = rewritten{words: slices.Concat([]string{"env"}, inner.withAssignments())}
	}
	return inner.after(words[:start])
}

// container rewrites a command whose image or container is words[image].
func (r *rewriter) container(words []string, image int, at Call) rewritten {
	var inner rewritten
	if rest := words[image+1:]; r.assume && (len(rest) == 0 || strings.HasPrefix(rest[0], "-")) {
		inner = r.call(words[image:], at) // The image's entry point is the agent.
	} else {
		inner = r.command(rest, at).after(words[image : image+1])
	}
	outer := slices.Clone(words[:image])
	for _, variable := range inner.env {
		outer = append(outer, "-e", variable)
	}
	return rewritten{words: append(outer, inner.words...)}
}

// named returns the entry of programs that a word names, or "".
func (r *rewriter) named(word string) string {
	if at := strings.LastIndexByte(word, '@'); at > 0 && !strings.Contains(word[at:], "/") {
		word = word[:at] // a package's version
	}
	for _, program := range r.programs {
		if program == word || program == programName(word) {
			return program
		}
	}
	return ""
}

// programName returns a program's name without its folder and its suffix.
func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	if slices.Contains([]string{".exe", ".cmd", ".bat", ".js", ".mjs"}, path.Ext(name)) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// changeDir returns where cd leads from a directory, or "" if that is not known.
func changeDir(from, to string) string {
	switch {
	case to == "" || to == "-" || strings.ContainsAny(to, "$`~*?"):
		return ""
	case path.IsAbs(to) || filepath.IsAbs(to):
		return to
	case from == "":
		return ""
	}
	return filepath.Join(from, to)
}
