//go:build !windows

package launch

import (
	"os"
	"os/exec"
)

// passPipes gives the browser its ends as descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, in, out *os.File) error {
	cmd.ExtraFiles = []*os.File{in, out}
	return nil
}
