package office

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/internal/document"
)

const deskFormat = 1

// desk is what the page keeps of a routine, beside its file.
type desk struct {
	Format int `json:"format"`
	// FileName is that of the file which the person gave last, and of which the routine has a copy.
	FileName string    `json:"fileName,omitempty"`
	Schedule *schedule `json:"schedule,omitempty"`
	// Unneeded are the columns that no step uses, and that the person has said may stay out.
	Unneeded []string `json:"unneeded,omitempty"`
	// Running is set while a scheduled run is under way, and Trouble until the person has seen why one did not finish.
	Running bool   `json:"running,omitempty"`
	Trouble string `json:"trouble,omitempty"`
}

func (o *Office) readDesk(name string) (d desk, err error) {
	path := o.Routines.Store.Path(name, routine.DeskExt)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &d)
	}
	if err != nil || d.Format > deskFormat {
		return desk{}, refuse(o.Words.Sprintf("%s is damaged or from a newer release. Upgrade the program, or delete that file.", path))
	}
	return d, nil
}

// changeDesk returns once the change is on the disk.
func (o *Office) changeDesk(name string, change func(*desk)) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	d, err := o.readDesk(name)
	if err != nil {
		return err
	}
	change(&d)
	d.Format = deskFormat
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return o.write(name, routine.DeskExt, data)
}

func (o *Office) write(name, extension string, data []byte) error {
	if err := atomic.WriteFile(o.Routines.Store.Path(name, extension), bytes.NewReader(data)); err != nil {
		return journal.DiskError(err)
	}
	return nil
}

// named is the routine's name as it is stored. It refuses one that is no routine's, and so any path.
func (o *Office) named(r request) (string, error) { return o.Routines.Store.Existing(r.Name) }

// takeFile keeps a copy, so that the rows outlast the page. With no data, it forgets the one that there is.
func (o *Office) takeFile(ctx context.Context, r request) error {
	if err := document.CheckSize(int64(len(r.Data))); err != nil {
		return err
	}
	if r.FileName != "" {
		r.FileName = filepath.Base(r.FileName)
	}
	if r.Name == "" {
		return o.matchDraft(ctx, r)
	}
	name, err := o.named(r)
	if err != nil {
		return err
	}
	if o.jobOf(name).isRunning() {
		return refuse(o.Words.Text("The routine is running. Stop it first."))
	}
	return o.keepFile(name, r.FileName, r.Data)
}

func (o *Office) keepFile(name, fileName string, data []byte) (err error) {
	if fileName == "" {
		err = os.RemoveAll(o.Routines.Store.Path(name, routine.RowsExt))
	} else {
		err = o.write(name, routine.RowsExt, data)
	}
	if err != nil {
		return err
	}
	o.jobOf(name).reset()
	return o.changeDesk(name, func(d *desk) { d.FileName = fileName })
}

func (o *Office) dismiss(_ context.Context, r request) error {
	name, err := o.named(r)
	if err != nil {
		return err
	}
	return o.changeDesk(name, func(d *desk) { d.Trouble = "" })
}

func (o *Office) delete(ctx context.Context, r request) error {
	name, err := o.named(r)
	if err == nil {
		_, err = o.Routines.Answer(ctx, o.call(broker.ActionDelete, name))
		o.jobOf(name).reset()
	}
	return err
}
