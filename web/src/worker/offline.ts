// The service worker. It answers from the copy that the page has kept, if the network does not.

declare const self: ServiceWorkerGlobalScope;
export {};

/** How long the page itself waits for a newer version, on a network that hardly works. */
const PATIENCE_MS = 3000;

async function answer(request: Request): Promise<Response> {
  const isPage = request.mode === 'navigate';
  const kept = await caches.match(request, { ignoreSearch: isPage });
  // Every other address names its version.
  if (kept === undefined || !isPage) return kept ?? fetch(request);
  const late = new Promise<Response>((resolve) => setTimeout(() => resolve(kept), PATIENCE_MS));
  return Promise.race([fetch(request).catch(() => kept), late]);
}

self.addEventListener('install', () => void self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
self.addEventListener('fetch', (event) => {
  const isOwn = event.request.url.startsWith(self.registration.scope);
  if (isOwn && event.request.method === 'GET') event.respondWith(answer(event.request));
});
