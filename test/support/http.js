/** Sends JSON, or a string or a Buffer as it is. Gives `{ status, headers, text, body }`. */
export function httpClient(url, token, always = {}) {
  async function send(method, path, body, headers = {}) {
    const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
    const response = await fetch(url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...always,
        ...headers,
      },
      body: isRaw || body === undefined ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /[/+]json/.test(response.headers.get('content-type'));
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }
  return {
    url,
    token,
    send,
    get: (path, query, headers) =>
      send('GET', query ? `${path}?${new URLSearchParams(query)}` : path, undefined, headers),
    post: (path, body = {}, headers) => send('POST', path, body, headers),
    patch: (path, body, headers) => send('PATCH', path, body, headers),
    delete: (path, headers) => send('DELETE', path, undefined, headers),
    /** Every record of a list, page by page. */
    async all(path, query = {}) {
      const items = [];
      for (let after = ''; after !== null; ) {
        const { body } = await this.get(path, { ...query, after });
        items.push(...body.items);
        after = body.next;
      }
      return items;
    },
  };
}

/** Opens the stream of live events for an HTTP client's token. */
export async function listen({ url, token }, query = {}) {
  const response = await fetch(`${url}/api/events?${new URLSearchParams(query)}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  let text = '';
  const ended = (async () => {
    for await (const part of response.body) text += Buffer.from(part);
  })().catch(() => undefined);
  return {
    ended,
    events: () => [...text.matchAll(/^data: (.*)\n/gm)].map(([, json]) => JSON.parse(json)),
  };
}
