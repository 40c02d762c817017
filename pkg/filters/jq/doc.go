// Package jq runs jq filters over streams of JSON, and prints what jq 1.8 would.
//
// [Compile] a filter once. Then [Program.Eval] applies it to one value, and
// [Program.Run] to whole inputs, in parallel where the filter allows.
//
// gojq parses the filter, and this package evaluates it. Besides jq's functions it
// has definitions for the streams of coding agents.
package jq
