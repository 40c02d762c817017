# Definitions for the streams of coding agents. Claude Code and Qwen Code share
# one format; the other branches are for Gemini CLI and then Codex.

def deltas:
  if .type == "stream_event" then select(.event.delta.type? == "text_delta") | .event.delta.text
  else select(.type == "message" and .delta == true) | .content end;

def texts:
  if .type == "assistant" then .message.content[]? | select(.type? == "text") | .text
  elif .type == "message" then select(.role == "assistant") | .content
  else select(.type == "item.completed" and .item.type == "agent_message") | .item.text end;

def tool_calls:
  if .type == "assistant" then .message.content[]? | select(.type? == "tool_use")
  else select(.type == "tool_use") end;

def tool_results:
  if .type == "user" then .message.content[]? | select(.type? == "tool_result")
  else select(.type == "tool_result") end;

def payload:
  select(.type == "result") | if .structured_output != null then .structured_output
  else .structured_result | select(. != null) end;

def is_subagent: .parent_tool_use_id != null or .isSidechain == true;
