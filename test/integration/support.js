import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { onTestFinished } from 'vitest';

/** The SDK's client. With `mode: 'legacy'` it speaks the protocol of 2025, which has a handshake. */
export async function mcpClient({ url, token }, mode = 'auto') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const transport = new StreamableHTTPClientTransport(new URL(`${url}/api/mcp`), {
    requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return Object.assign(client, {
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    /** Gives the result, or the problem. */
    use: async (name, given) =>
      (await client.callTool({ name, arguments: given })).structuredContent,
  });
}
