package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/streamq/streamq/pkg/ndjson"
)

// configuredArguments returns the flags in the file that --config names. No
// file is ever read unasked: the agent may be able to write to it.
func configuredArguments(parsed *kong.Context) ([]string, error) {
	flags := parsed.Flags()
	at := slices.IndexFunc(flags, func(flag *kong.Flag) bool { return flag.Name == "config" && flag.Set })
	if at < 0 {
		return nil, nil
	}
	path := flags[at].Target.String()
	text, err := readSettings(path, maxSettingsFile)
	if err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	config := ndjson.Parse(text)
	if config.Kind() != ndjson.Object {
		return nil, fmt.Errorf(`config: %s is not a JSON object of flags, such as {"max-cost": 2}`, path)
	}
	var args []string
	for key, value := range config.Members() {
		more, err := flagArguments(flags, strings.ReplaceAll(string(key), "_", "-"), value)
		if err != nil {
			return nil, fmt.Errorf("config: %s: %q %w", path, key, err)
		}
		args = append(args, more...)
	}
	return args, nil
}

// flagArguments refuses a key that it does not know, as a misspelt policy would
// otherwise let every run pass.
func flagArguments(flags []*kong.Flag, name string, value ndjson.Value) (args []string, err error) {
	var names []string
	for _, flag := range flags {
		if !slices.Contains([]string{"config", "help", "version"}, flag.Name) {
			names = append(names, flag.Name)
		}
	}
	if !slices.Contains(names, name) {
		return nil, errors.New("is no flag of this command" + suggestion(name, names))
	}
	values := []ndjson.Value{value}
	if value.Kind() == ndjson.Array {
		values = slices.Collect(value.Elements())
	}
	for _, v := range values {
		switch v.Kind() {
		case ndjson.Null:
			return nil, errors.New("is null; give it a value, or leave it out")
		case ndjson.String:
			args = append(args, "--"+name+"="+v.Text())
		default:
			args = append(args, "--"+name+"="+string(v.Raw()))
		}
	}
	return args, nil
}

func suggestion(word string, names []string) string {
	if near := nearest(word, names); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}
