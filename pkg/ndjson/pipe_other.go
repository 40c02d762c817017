//go:build !linux

package ndjson

import "io"

func growPipe(io.Reader) {}
