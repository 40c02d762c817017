package qwen

import "github.com/streamq/streamq/pkg/events"

func store() events.Store {
	return events.Store{Variable: "QWEN_HOME", Home: ".qwen", Sessions: "projects"}
}
