//go:build !linux

package ndjson

func askForHugePages([]byte) {}
