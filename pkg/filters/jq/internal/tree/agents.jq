# Definitions for the records of coding agents. Each sees one record, so where an
# agent tells a thing several times, it takes the record that comes once. The
# types that fill the largest logs are tested first.

def deltas:
  if .type == "stream_event" then select(.event.delta.type? == "text_delta") | .event.delta.text
  elif .type == "assistant" then select(_is_piece) | .message.content[]? | .text? | strings # Cursor
  elif .type == "user" or .type == "system" then empty
  elif .type == "message" then select(.delta == true) | .content # Gemini CLI
  elif .type == "assistant.message_delta" then .data.deltaContent? # Copilot CLI
  elif .type == "message_update" then .assistantMessageEvent | select(.type? == "text_delta") | .delta # Pi
  else empty end;

def texts:
  if .type == "assistant" then
    if _is_piece then empty
    else .message | (.content // .parts)[]? | select(.type? == "text" or .type == null and .thought != true) |
      .text | values
    end
  elif .type == "stream_event" or .type == "user" then empty
  else _other_texts end;

def tool_calls:
  if .type == "assistant" then
    .message | (.content // .parts)[]? | if .type? == "tool_use" then . else .functionCall // empty end
  elif .type == "stream_event" or .type == "user" then empty
  else _other_calls end;

def tool_results:
  if .type == "user" then .message.content[]? | select(.type? == "tool_result")
  elif .type == "stream_event" or .type == "assistant" then empty
  else _other_results end;

def payload:
  if .type == "result" then
    if .structured_output != null then .structured_output else .structured_result | values end
  elif .type == "item.completed" then # Codex
    .item | select(.type? == "agent_message" and .phase != "commentary") | .text | fromjson? | objects
  else empty end;

def is_subagent: .parent_tool_use_id != null or .agentId != null or .isSidechain == true;

def _is_piece: .timestamp_ms != null and .model_call_id == null;

def _other_texts:
  if .type == "message" then select(.role == "assistant") | .content # Gemini CLI
  elif .type == "gemini" then select(.toolCalls == null) | .content | strings | select(. != "")
  elif .type == null then _saved_replies.content | strings | select(. != "")
  elif .type == "item.completed" then .item | select(.type? == "agent_message") | .text # Codex
  elif .type == "event_msg" then .payload | objects |
    if .type == "agent_message" then .message
    else select(.type == "item_completed") | .item | select(.type? == "AgentMessage") | .content[]?.text? end
  elif .type == "text" then .part | objects | select(.synthetic != true) | .text # OpenCode
  elif .type == "assistant.message" then .data.content? | strings | select(. != "") # Copilot CLI
  elif .type == "message_end" then # Pi
    .message | select(.role? == "assistant") | .content[]? | select(.type? == "text") | .text
  else empty end;

def _other_calls:
  if .type == "tool_use" then . # Gemini CLI, OpenCode
  elif .type == "gemini" or .type == null then _saved_calls
  elif .type == "item.completed" then _tool_item # Codex
  elif .type == "response_item" then .payload | select(.type? | strings | endswith("_call"))
  elif .type == "event_msg" then _scripted_item
  elif .type == "tool.execution_start" then .data # Copilot CLI
  elif .type == "tool_execution_start" then . # Pi
  else select(.type == "tool_call" and .subtype == "started") end; # Cursor

def _other_results:
  if .type == "tool_result" then # Gemini CLI, and Qwen Code, saved
    if .message.parts? // false then .message.parts[]?.functionResponse? | values else . end
  elif .type == "gemini" or .type == null then _saved_calls
  elif .type == "item.completed" then _tool_item # Codex
  elif .type == "response_item" then .payload | select(.type? | strings | endswith("_output"))
  elif .type == "event_msg" then _scripted_item
  elif .type == "tool_use" then select(.part != null) # OpenCode
  elif .type == "tool.execution_complete" then .data # Copilot CLI
  elif .type == "tool_execution_end" then . # Pi
  else select(.type == "tool_call" and .subtype == "completed") end; # Cursor

def _saved_replies: select(.projectHash != null) | .messages[]? | select(.type? == "gemini");

def _saved_calls:
  if .type == null then _saved_replies end | .toolCalls[]? | select(.status? | IN("success", "error", "cancelled"));

def _tool_item:
  .item | select(.type? | IN("command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search"));

def _scripted_item:
  .payload | select(.type? == "item_completed") | .item | select(.id? | strings | startswith("exec-"));
