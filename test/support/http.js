/** Sends JSON, or a string or a Buffer as it is. Gives `{ status, headers, text, body }`. */
export function httpClient(url, token) {
  async function send(method, path, body, headers = {}) {
    const isRaw = typeof body === 'string' || Buffer.isBuffer(body);
    const response = await fetch(url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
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
