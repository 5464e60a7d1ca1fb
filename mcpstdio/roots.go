package mcpstdio

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	rootsTimeout = 3 * time.Second
	rootsKey     = "roots"
	// From this version of MCP on, a server asks for input in a result and is called again.
	inputRequestsVersion = "2026-07-28"
)

var errRootsNeeded = errors.New("the client's roots are needed")

// clientRoots returns the folders that the client has opened. One that fails to say has none.
//
//nolint:staticcheck // MCP has deprecated roots, but clients still use them.
func clientRoots(ctx context.Context, request *mcp.CallToolRequest) ([]string, error) {
	if capabilities := request.ClientCapabilities(); capabilities == nil || capabilities.RootsV2 == nil {
		return nil, nil
	}
	var answer *mcp.ListRootsResult
	switch {
	case request.ProtocolVersion() < inputRequestsVersion:
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		answer, _ = request.Session.ListRoots(ctx, nil)
	case request.Params.InputResponses == nil:
		return nil, errRootsNeeded
	default:
		answer, _ = request.Params.InputResponses[rootsKey].(*mcp.ListRootsResult)
	}
	if answer == nil {
		return nil, nil
	}
	var dirs []string
	for _, root := range answer.Roots {
		if dir := pathOfURI(root.URI); filepath.IsAbs(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
}

//nolint:staticcheck // As above.
func askForRoots() *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}}
}

// pathOfURI also reads the file://C:\dir that some clients send on Windows.
func pathOfURI(uri string) string {
	path, ok := strings.CutPrefix(uri, "file://")
	if !ok {
		return ""
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	if local, ok := strings.CutPrefix(path, "localhost/"); ok {
		path = "/" + local
	}
	if runtime.GOOS == "windows" {
		if path = strings.TrimPrefix(path, "/"); filepath.VolumeName(path) == "" && strings.Contains(path, "/") {
			path = "//" + path
		}
	}
	return filepath.Clean(path)
}
