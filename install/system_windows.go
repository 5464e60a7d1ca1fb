package install

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/windows"
	winreg "golang.org/x/sys/windows/registry"
)

type systemRegistry struct{}

func (systemRegistry) values(root hive, path string) map[string]string {
	base := winreg.CURRENT_USER
	if root == localMachine {
		base = winreg.LOCAL_MACHINE
	}
	key, err := winreg.OpenKey(base, path, winreg.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer func() { _ = key.Close() }()
	names, _ := key.ReadValueNames(0)
	values := map[string]string{}
	for _, name := range names {
		if text, _, err := key.GetStringValue(name); err == nil {
			values[name] = text
		} else if number, _, err := key.GetIntegerValue(name); err == nil {
			values[name] = strconv.FormatUint(number, 10)
		}
	}
	return values
}

func (systemRegistry) setDefault(path, value string) error {
	key, _, err := winreg.CreateKey(winreg.CURRENT_USER, path, winreg.SET_VALUE)
	if err == nil {
		err = errors.Join(key.SetStringValue("", value), key.Close())
	}
	if err != nil {
		return fmt.Errorf(`cannot write HKCU\%s: %w`, path, err)
	}
	return nil
}

func (systemRegistry) remove(path string) error {
	if err := winreg.DeleteKey(winreg.CURRENT_USER, path); err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf(`cannot remove HKCU\%s: %w`, path, err)
	}
	return nil
}

func (systemRegistry) empty(path string) bool {
	key, err := winreg.OpenKey(winreg.CURRENT_USER, path, winreg.READ)
	if err != nil {
		return false
	}
	defer func() { _ = key.Close() }()
	info, err := key.Stat()
	return err == nil && info.SubKeyCount == 0 && info.ValueCount == 0
}

// accountName asks the process's token, because a sandbox may pass on its user's USERNAME.
func accountName() string {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return ""
	}
	name, _, _, _ := user.User.Sid.LookupAccount("")
	return name
}

func quarantined(path string) bool {
	_, err := os.Stat(path + ":Zone.Identifier")
	return err == nil
}

// keepOwner has nothing to do: a new file inherits its folder's access rules.
func keepOwner(string, os.FileInfo) {}
