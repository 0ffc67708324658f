//! The control tokens of chat templates. `build.rs` compiles this table, and each row's examples are its test.
//!
//! A pattern is a regular expression over bytes. It starts with `<`, `[` or `]`, and matches no space: a space is
//! what defuses a token, so putting one in can never make another.

pub struct Token {
    pub pattern: &'static str,
    pub examples: &'static [&'static str],
}

const fn token(pattern: &'static str, examples: &'static [&'static str]) -> Token {
    Token { pattern, examples }
}

#[rustfmt::skip]
pub const TOKENS: &[Token] = &[
    // ChatML, Llama 3, Qwen, Phi, gpt-oss, Command R, Granite and GLM.
    token(r"<\|[^\x00-\x20|<>]+\|>", &["<|im_end|>", "<|eot_id|>", "<|START_OF_TURN_TOKEN|>", "<|reserved_special_token_7|>"]),
    // DeepSeek, whose bars are fullwidth. Its tool calls have attributes, so a token may end at its second bar.
    token(r"</?｜[^\x00-\x20<>]+(?:>|｜)", &["<｜end▁of▁sentence｜>", "<｜User｜>", "<｜DSML｜invoke name=\"read\">"]),
    // Gemma.
    token(r"<\|[a-z_]+>|<[a-z_]+\|>", &["<|turn>", "<turn|>", "<|tool_call>"]),
    token(r"<(?:start|end)_of_[a-z]+>|<(?:bos|eos|pad|unk|unused[0-9]+|extra_id_[0-9]+)>", &["<start_of_turn>", "<eos>", "<extra_id_0>"]),
    // FunctionGemma.
    token(r"<(?:start|end)_function_[a-z]+>|<escape>", &["<start_function_call>", "<end_function_response>", "<escape>"]),
    // Llama 2 and Mistral. HTML has `<s>` too, but it ends the turn of a model of either family.
    token(r"</?s>|<</?SYS>>", &["</s>", "<<SYS>>", "<</SYS>>"]),
    token(r"\[/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(?:CALLS|RESULTS|CONTENT)|THINK|MODEL_SETTINGS|ARGS|CALL_ID)\]",
        &["[INST]", "[/INST]", "[TOOL_CALLS]", "[/SYSTEM_PROMPT]"]),
    token(r"\[(?:IMG(?:_BREAK|_END)?|(?:BEGIN_)?AUDIO|TRANSCRIBE|PREFIX|MIDDLE|SUFFIX)\]", &["[IMG_END]", "[SUFFIX]"]),
    // Reasoning and tool calls in Qwen, GLM, DeepSeek and Nemotron.
    token(r"</?(?:think|tool_calls?|tool_response|arg_key|arg_value|TOOLCALL|TOOL_RESPONSE|AVAILABLE_TOOLS)>",
        &["</think>", "<tool_call>", "<tool_calls>", "<TOOLCALL>"]),
    // Nemotron's and Command R's turns, Kimi's ends, and the places of images in Reka and Step.
    token(r"<SPECIAL_[0-9]+>|<(?:BOS|EOS|EOP|MASK|REKA_IMG)_TOKEN>|\[(?:BOS|EOS|EOT)\]|<sep>|<im_(?:start|end|patch)>",
        &["<SPECIAL_11>", "<EOS_TOKEN>", "[EOS]", "<sep>", "<im_patch>"]),
    // Seed and MiniMax.
    token(r"</?(?:seed|minimax|mm):[a-z_]+>", &["<seed:eos>", "</seed:tool_call>", "<minimax:tool_call>", "</mm:think>"]),
    token(r"\[e~\[|\]~!?b[\[\]]|\]<\]minimax\[>\[", &["[e~[", "]~b]", "]~!b[", "]<]minimax[>["]),
    token(r"<(?:begin|beginning|end)_of_(?:document|sentence)>", &["<beginning_of_sentence>", "<begin_of_document>"]),
    // EXAONE and GLM.
    token(r"\[\|[a-z]+\|\]|\[[gs]MASK\]|<[se]op>", &["[|endofturn|]", "[gMASK]", "<sop>"]),
    // SmolLM2 and StarCoder.
    token(r"<(?:(?:fim|issue|jupyter)_[a-z]+|repo_?name|file_sep|filename|gh_stars|empty_output)>", &["<repo_name>", "<jupyter_code>"]),
];
