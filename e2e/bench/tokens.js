// Reads one JSON string a line, and answers each with its number of o200k tokens.
import { createInterface } from "node:readline";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

for await (const line of createInterface({ input: process.stdin })) {
  console.log(countTokens(JSON.parse(line)));
}
