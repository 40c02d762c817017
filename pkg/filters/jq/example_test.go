package jq_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/streamq/streamq/pkg/filters/jq"
	"github.com/streamq/streamq/pkg/ndjson"
)

func ExampleProgram_Eval() {
	program, err := jq.Compile(`.usage | .total = .in + .out, keys_unsorted`, jq.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for output, err := range program.Eval(context.Background(), []byte(`{"usage": {"out": 2, "in": 1.50}}`)) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", output)
	}
	// Output:
	// {"out":2,"in":1.50,"total":3.5}
	// ["out","in"]
}

func ExampleProgram_Run() {
	const stream = `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Read"}]}}
{"type":"assistant","message":{"cont
{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash"}]}}
`
	program, err := jq.Compile(`tool_calls | .name`, jq.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = program.Run(context.Background(), jq.Job{
		Sources: ndjson.From("run.jsonl", strings.NewReader(stream)),
		Output:  os.Stdout,
		Format:  jq.Format{Raw: true},
		Report:  func(problem jq.Problem) { fmt.Println(problem) },
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// Read
	// run.jsonl:2: the record is cut short
	// Bash
}

func ExampleCompileError() {
	_, err := jq.Compile(`.usage | amount`, jq.Options{})
	fmt.Println(err)
	// Output:
	// function not defined: amount/0 at line 1, column 10
	//     .usage | amount
	//              ^
}
