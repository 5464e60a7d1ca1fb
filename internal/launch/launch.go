// Package launch starts a browser on a throwaway profile with the extension loaded,
// for the demo, the tests and the benchmark. The product itself never starts a browser.
package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// ErrExtensionRefused means that the browser started but would not load the extension by itself.
var ErrExtensionRefused = errors.New("the browser would not load the extension")

// LogName is the file in the profile's folder that gets the stderr of the browser and its hosts.
const LogName = "stderr.log"

const exitDeadline = 5 * time.Second

// Options says what to start.
type Options struct {
	Executable  string
	UserDataDir string
	// Extension is the folder of an unpacked extension, or empty for none.
	Extension string
	// Env is the browser's whole environment, which the host inherits. Nil means this process's.
	Env      []string
	Headless bool
	Flags    []string
	// Preferences are the top-level sections of a new profile's Preferences file.
	Preferences map[string]any
}

// Browser is a running browser, and the DevTools pipe to it. The browser exits when that pipe closes,
// so it never outlives this process.
type Browser struct {
	*devtools
	process *os.Process
	exited  chan struct{}
}

// HasDisplay reports whether a browser could show a window.
func HasDisplay() bool {
	return runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// Start returns once the browser answers and has loaded the extension. ctx bounds only the start.
func Start(ctx context.Context, options Options) (*Browser, error) {
	if err := writePreferences(options); err != nil {
		return nil, err
	}
	logPath := filepath.Join(options.UserDataDir, LogName)
	browser, err := spawn(options, logPath)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", options.Executable, err)
	}
	if err := browser.Call(ctx, "", "Browser.getVersion", nil, nil); err != nil {
		browser.Kill()
		return nil, fmt.Errorf("%s did not start: %w\n%s", options.Executable, err, lastLines(logPath))
	}
	if options.Extension != "" {
		if err := browser.LoadExtension(ctx, options.Extension); err != nil {
			browser.Close()
			return nil, err
		}
	}
	return browser, nil
}

// LoadExtension loads an unpacked extension. Unlike --load-extension, this works in branded Chrome too.
func (b *Browser) LoadExtension(ctx context.Context, dir string) error {
	if err := b.Call(ctx, "", "Extensions.loadUnpacked", map[string]string{"path": dir}, nil); err != nil {
		return fmt.Errorf("%w: %w", ErrExtensionRefused, err)
	}
	return nil
}

// PID is the id of the browser's main process.
func (b *Browser) PID() int { return b.process.Pid }

// Close asks the browser to exit, and kills it if it does not.
func (b *Browser) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), exitDeadline)
	defer cancel()
	_ = b.Call(ctx, "", "Browser.close", nil, nil) // It often exits before it answers.
	select {
	case <-b.exited:
	case <-ctx.Done():
	}
	b.Kill()
}

// Kill ends the browser as a crash would.
func (b *Browser) Kill() {
	_ = b.process.Kill() // It may have exited already.
	<-b.exited
	b.closePipe()
}

func spawn(options Options, logPath string) (*Browser, error) {
	log, err := os.Create(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	browserIn, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer browserIn.Close()
	replies, browserOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, commands.Close())
	}
	defer browserOut.Close()

	cmd := exec.Command(options.Executable, flags(options)...)
	cmd.Env, cmd.Stderr = options.Env, log
	if err = passPipes(cmd, browserIn, browserOut); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, commands.Close(), replies.Close())
	}
	browser := &Browser{devtools: newDevtools(commands, replies), process: cmd.Process, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // How it ended shows in the calls that fail.
		close(browser.exited)
	}()
	return browser, nil
}

func flags(options Options) []string {
	list := []string{
		"--user-data-dir=" + options.UserDataDir,
		"--remote-debugging-pipe",
		"--enable-unsafe-extension-debugging",
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		// A throwaway profile has no business with the account's keyring.
		"--password-store=basic",
		"--use-mock-keychain",
		"--window-size=1280,900",
	}
	if options.Headless {
		list = append(list, "--headless")
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // Chromium does not start as root without it.
	}
	return append(append(list, options.Flags...), "about:blank")
}

func writePreferences(options Options) error {
	path := filepath.Join(options.UserDataDir, "Default", "Preferences")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Without developer mode, reloading an unpacked extension turns it off.
	preferences := map[string]any{"extensions": map[string]any{"ui": map[string]bool{"developer_mode": true}}}
	maps.Copy(preferences, options.Preferences)
	text, err := json.Marshal(preferences)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

func lastLines(path string) string {
	text, _ := os.ReadFile(path) // The log only adds detail to an error.
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-5):], "\n")
}
