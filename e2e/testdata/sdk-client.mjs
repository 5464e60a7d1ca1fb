// Lists the tools and calls one with the official TypeScript SDK. Arguments: the server, a tool, its JSON.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, name, json] = process.argv.slice(2);
const client = new Client({ name: "typescript-sdk", version: "1" });
await client.connect(new StdioClientTransport({ command, env: process.env }));
const { tools } = await client.listTools();
const result = await client.callTool({ name, arguments: JSON.parse(json) });
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), result }));
await client.close();
