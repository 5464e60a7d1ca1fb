package cli

import (
	"crypto/rand"
	"embed"
	"net"
	"net/http"
	"time"
)

//go:embed pages
var pages embed.FS

// serveLocally serves handler on loopback until stop is called. The address, which ends in a slash,
// has a random part, so other programs and other sites' pages cannot use it.
func serveLocally(handler http.Handler) (address string, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	prefix := "/" + rand.Text()[:10]
	server := &http.Server{Handler: http.StripPrefix(prefix, handler), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It ends with stop.
	return "http://" + listener.Addr().String() + prefix + "/", func() { _ = server.Close() }, nil
}

func pageHandler(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, pages, "pages/"+name) }
}
