package manifests

// Browser is one Chromium-family browser on one OS.
//
// Paths use forward slashes and may start with a variable: $HOME, $CONFIG (the OS's folder for
// settings: XDG_CONFIG_HOME, Application Support or APPDATA), or a Windows environment variable.
type Browser struct {
	Kind           string
	Name           string
	ExtensionsPage string
	// Executables are paths, or bare names to look for on PATH.
	Executables []string
	// UserData are the folders that hold the browser's profiles.
	UserData []string
	// Hosts are where the browser looks for manifests: folders, or on Windows keys under
	// HKEY_CURRENT_USER. Where sources disagree, all are listed.
	Hosts []string
	// Policies are where administrators configure it: folders of JSON files on Linux, registry
	// keys on Windows, preference domains on macOS.
	Policies []string
	// Snap and Flatpak name the browser's confined packages, which cannot start a host.
	Snap, Flatpak string
}

// HostFolder is the folder of a user data folder in which a browser looks for manifests.
const HostFolder = "NativeMessagingHosts"

// Browsers lists the supported browsers of an OS, named as in runtime.GOOS, Yandex Browser first.
func Browsers(goos string) []Browser {
	places := linuxPlaces()
	separator := "/"
	switch goos {
	case "windows":
		places, separator = windowsPlaces(), `\`
	case "darwin":
		places = macPlaces()
	}
	var browsers []Browser
	for _, known := range []struct{ kind, name, scheme string }{
		{"yandex", "Yandex Browser", "browser"},
		{"chrome", "Google Chrome", "chrome"},
		{"chromium", "Chromium", "chrome"},
		{"edge", "Microsoft Edge", "edge"},
		{"brave", "Brave", "brave"},
		{"vivaldi", "Vivaldi", "vivaldi"},
		{"opera", "Opera", "opera"},
	} {
		browser := places[known.kind]
		browser.Kind, browser.Name, browser.ExtensionsPage = known.kind, known.name, known.scheme+"://extensions"
		for i := range browser.Hosts {
			browser.Hosts[i] += separator + HostFolder
		}
		browsers = append(browsers, browser)
	}
	return browsers
}

func windowsPlaces() map[string]Browser {
	const chrome = `Software\Google\Chrome`
	program := func(path string) []string {
		return []string{"$LOCALAPPDATA/" + path, "$ProgramFiles/" + path, "${ProgramFiles(x86)}/" + path}
	}
	return map[string]Browser{
		"yandex": {
			Executables: program("Yandex/YandexBrowser/Application/browser.exe"),
			UserData:    []string{"$LOCALAPPDATA/Yandex/YandexBrowser/User Data"},
			Hosts:       []string{`Software\Yandex\YandexBrowser`, `Software\Chromium`, chrome},
			Policies:    []string{`Software\Policies\YandexBrowser`},
		},
		"chrome": {
			Executables: program("Google/Chrome/Application/chrome.exe"),
			UserData:    []string{"$LOCALAPPDATA/Google/Chrome/User Data"},
			Hosts:       []string{chrome},
			Policies:    []string{`Software\Policies\Google\Chrome`},
		},
		"chromium": {
			Executables: program("Chromium/Application/chrome.exe"),
			UserData:    []string{"$LOCALAPPDATA/Chromium/User Data"},
			Hosts:       []string{`Software\Chromium`},
			Policies:    []string{`Software\Policies\Chromium`},
		},
		"edge": {
			Executables: program("Microsoft/Edge/Application/msedge.exe"),
			UserData:    []string{"$LOCALAPPDATA/Microsoft/Edge/User Data"},
			Hosts:       []string{`Software\Microsoft\Edge`},
			Policies:    []string{`Software\Policies\Microsoft\Edge`},
		},
		"brave": {
			Executables: program("BraveSoftware/Brave-Browser/Application/brave.exe"),
			UserData:    []string{"$LOCALAPPDATA/BraveSoftware/Brave-Browser/User Data"},
			Hosts:       []string{chrome},
			Policies:    []string{`Software\Policies\BraveSoftware\Brave`},
		},
		"vivaldi": {
			Executables: program("Vivaldi/Application/vivaldi.exe"),
			UserData:    []string{"$LOCALAPPDATA/Vivaldi/User Data"},
			Hosts:       []string{chrome},
			Policies:    []string{`Software\Policies\Vivaldi`},
		},
		"opera": {
			Executables: append([]string{"$LOCALAPPDATA/Programs/Opera/opera.exe"}, program("Opera/opera.exe")...),
			UserData:    []string{"$CONFIG/Opera Software/Opera Stable"},
			Hosts:       []string{chrome},
		},
	}
}

func macPlaces() map[string]Browser {
	const chrome = "$CONFIG/Google/Chrome"
	place := func(app, domain, userData string, moreHosts ...string) Browser {
		executable := "/Applications/" + app + ".app/Contents/MacOS/" + app
		return Browser{
			Executables: []string{executable, "$HOME" + executable},
			UserData:    []string{userData},
			Hosts:       append([]string{userData}, moreHosts...),
			Policies:    []string{domain},
		}
	}
	return map[string]Browser{
		"yandex":   place("Yandex", "ru.yandex.desktop.yandex-browser", "$CONFIG/Yandex/YandexBrowser", "$CONFIG/Yandex"),
		"chrome":   place("Google Chrome", "com.google.Chrome", chrome),
		"chromium": place("Chromium", "org.chromium.Chromium", "$CONFIG/Chromium"),
		"edge":     place("Microsoft Edge", "com.microsoft.Edge", "$CONFIG/Microsoft Edge"),
		"brave":    place("Brave Browser", "com.brave.Browser", "$CONFIG/BraveSoftware/Brave-Browser", chrome),
		"vivaldi":  place("Vivaldi", "com.vivaldi.Vivaldi", "$CONFIG/Vivaldi"),
		"opera":    place("Opera", "com.operasoftware.Opera", "$CONFIG/com.operasoftware.Opera", chrome),
	}
}

func linuxPlaces() map[string]Browser {
	return map[string]Browser{
		"yandex": {
			Executables: []string{"yandex-browser", "yandex-browser-stable", "yandex-browser-beta"},
			UserData:    []string{"$CONFIG/yandex-browser", "$CONFIG/yandex-browser-beta"},
			Hosts:       []string{"$CONFIG/yandex-browser", "$CONFIG/yandex-browser-beta"},
			Policies:    []string{"/etc/opt/yandex/browser/policies/managed"},
			Flatpak:     "ru.yandex.Browser",
		},
		"chrome": {
			Executables: []string{"google-chrome", "google-chrome-stable"},
			UserData:    []string{"$CONFIG/google-chrome"},
			Hosts:       []string{"$CONFIG/google-chrome"},
			Policies:    []string{"/etc/opt/chrome/policies/managed"},
			Flatpak:     "com.google.Chrome",
		},
		"chromium": {
			Executables: []string{"chromium", "chromium-browser"},
			UserData:    []string{"$CONFIG/chromium"},
			Hosts:       []string{"$CONFIG/chromium"},
			Policies:    []string{"/etc/chromium/policies/managed", "/etc/chromium-browser/policies/managed"},
			Snap:        "chromium",
			Flatpak:     "org.chromium.Chromium",
		},
		"edge": {
			Executables: []string{"microsoft-edge", "microsoft-edge-stable"},
			UserData:    []string{"$CONFIG/microsoft-edge"},
			Hosts:       []string{"$CONFIG/microsoft-edge"},
			Policies:    []string{"/etc/opt/edge/policies/managed"},
			Flatpak:     "com.microsoft.Edge",
		},
		"brave": {
			Executables: []string{"brave-browser", "brave-browser-stable", "brave"},
			UserData:    []string{"$CONFIG/BraveSoftware/Brave-Browser"},
			Hosts:       []string{"$CONFIG/BraveSoftware/Brave-Browser"},
			Policies:    []string{"/etc/brave/policies/managed"},
			Snap:        "brave",
			Flatpak:     "com.brave.Browser",
		},
		"vivaldi": {
			Executables: []string{"vivaldi", "vivaldi-stable"},
			UserData:    []string{"$CONFIG/vivaldi"},
			Hosts:       []string{"$CONFIG/vivaldi"},
			Policies:    []string{"/etc/vivaldi/policies/managed"},
			Snap:        "vivaldi",
			Flatpak:     "com.vivaldi.Vivaldi",
		},
		"opera": {
			Executables: []string{"opera"},
			UserData:    []string{"$CONFIG/opera"},
			Hosts:       []string{"$CONFIG/opera", "$CONFIG/google-chrome"},
			Snap:        "opera",
			Flatpak:     "com.opera.Opera",
		},
	}
}
