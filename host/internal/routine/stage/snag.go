package stage

import (
	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/verdict"
	"yandex-browser-mcp/host/internal/step/template"
)

// snagged is a step's error, with what it met and where.
type snagged struct {
	error
	snag verdict.Snag
	at   broker.Field
}

func (s snagged) Unwrap() error { return s.error }

// withSnag takes a step that has its values.
func withSnag(s template.Step, err error) error {
	if err == nil {
		return nil
	}
	failure, inputs := broker.AsError(err), s.Inputs()
	at, enters := broker.Field{Target: s.Arg("target")}, true
	switch {
	case failure.Field > 0 && failure.Field <= len(inputs):
		at = inputs[failure.Field-1]
	case s.Is(broker.Type{}):
		at = inputs[0]
	case s.Is(broker.Click{}):
		enters = false
	default:
		return err
	}
	switch {
	case at.Target == "":
	case failure.NoOption:
		return snagged{err, verdict.NoOption, at}
	case failure.Code == broker.NotFound:
		return snagged{err, verdict.Missing, broker.Field{Target: at.Target}}
	case enters && (failure.Code == broker.BadArgument || failure.Code == broker.NotActionable):
		return snagged{err, verdict.NotTaken, at}
	}
	return err
}
