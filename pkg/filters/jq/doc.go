// Package jq runs jq filters over streams of JSON, and prints what jq 1.8 would.
//
// [Compile] a filter once. Then [Program.Eval] applies it to one value, and
// [Program.Run] to whole inputs, in parallel where the filter allows.
//
// The interpreter is gojq. This package adds jq's order of keys and spelling of
// numbers, definitions for the streams of coding agents, and a planner that
// decodes no more of a record than the filter can touch.
package jq
