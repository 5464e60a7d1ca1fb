package verdict

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func save(status int) Request {
	return Request{Label: "POST /save", Endpoint: "POST /save", Method: "POST", OwnSite: true, Carries: 0b11, Status: status}
}

func with(r Request, change func(*Request)) Request {
	change(&r)
	return r
}

func counter(status int) Request {
	return Request{Label: "POST counter.example/hit", Endpoint: "POST counter.example/hit", Method: "POST", Status: status}
}

var (
	typed  = Event{Step: 1, Role: Enters, Input: true}
	notMet = Reason{Cause: CheckNotMet, Step: 3}
	saved  = []string{"Клиент сохранён"}
	wrong  = []string{"Неверный код"}
	known  = Known{HasCheck: true, Words: "сохранён", Values: []string{"Анна", "Не указано"}, Evidence: ItsValues}
)

// row is a fill, a click and a check.
func row(requests []Request, errors, lines []string) []Event {
	return []Event{
		typed, {Step: 2, Role: Acts, Sending: true, Input: true, Requests: requests, Errors: errors},
		{Step: 3, Role: Checks, Sending: true, Lines: lines, Reason: notMet},
	}
}

func TestVerdicts(t *testing.T) {
	type requests = []Request
	paused := Reason{Cause: StepFailed, Step: 2}
	page := with(save(200), func(r *Request) { r.Document = true })
	redirected := with(page, func(r *Request) { r.Status, r.Redirects = 302, 1 })
	signIn := func(r Request) []Event {
		events := row(requests{r}, nil, nil)
		events[2].SignIn = true
		return events
	}
	for name, test := range map[string]struct {
		events   []Event
		evidence Evidence
		want     Outcome
		patience Patience
		obstacle Obstacle
	}{
		"saved and confirmed":         {events: row(requests{save(200)}, nil, saved), want: Done},
		"a counter is refused":        {events: row(requests{save(200), counter(403)}, nil, saved), want: Done},
		"a counter never answers":     {events: row(requests{save(200), counter(0)}, nil, saved), want: Done},
		"a token is renewed":          {events: row(requests{save(401), save(200)}, nil, saved), want: Done},
		"a page with no server":       {events: row(nil, nil, saved), evidence: WordsOnly, want: Done},
		"confirmed before it is sent": {events: row(nil, nil, saved), want: Unknown, patience: Full},
		"the save elsewhere fails": {
			events: row(requests{with(save(0), func(r *Request) { r.OwnSite, r.NetError = false, "net::ERR_FAILED" })}, nil, saved), want: Unknown, patience: Moment,
		},
		"an unreadable save elsewhere fails": {events: row(requests{counter(500)}, nil, saved), evidence: WordsOnly, want: Unknown, patience: Grace},
		"unanswered":                         {events: row(requests{save(0)}, nil, saved), want: Unknown, patience: Full},
		"a gateway's timeout":                {events: row(requests{save(504)}, wrong, nil), want: Unknown, patience: Moment},
		"a request's timeout":                {events: row(requests{save(408)}, wrong, nil), want: Unknown, patience: Moment},
		"a late confirmation":                {events: row(requests{save(200)}, nil, nil), want: Unknown, patience: Full},
		"silence":                            {events: row(nil, nil, nil), want: Unknown, patience: Full},
		"confirmed, with an error":           {events: row(requests{save(200)}, wrong, saved), want: Unknown},
		"confirmed, and refused":             {events: row(requests{save(422)}, nil, saved), want: Unknown, patience: Moment},
		"stored, then an error":              {events: row(requests{save(200)}, []string{"Ошибка связи"}, nil), want: Unknown, patience: Moment},
		"an error after a socket's message": {
			events: row(requests{{Method: "WebSocket", Socket: true, Carries: 1}}, wrong, nil), want: Unknown, patience: Moment,
		},
		"a form sent by GET":    {events: row(requests{with(page, func(r *Request) { r.Method = "GET" })}, wrong, nil), want: Unknown, patience: Moment},
		"refused by the page":   {events: row(requests{counter(200)}, wrong, nil), want: Failed, patience: Moment},
		"denied in other words": {events: row(nil, nil, []string{"Клиент не был сохранён"}), want: Failed, patience: Moment},
		"refused by its status": {events: row(requests{save(422)}, wrong, nil), want: Failed},
		"refused in its answer": {
			events: row(requests{with(save(200), func(r *Request) { r.Answer = `{"error":["UserError",["Неверный код"]]}` })}, wrong, nil), want: Failed,
		},
		"an answer with no error": {events: row(requests{with(save(200), func(r *Request) { r.Answer = `{"error":null,"errors":[]}` })}, nil, saved), want: Done},
		"the form comes back":     {events: row(requests{page}, wrong, nil), want: Failed},
		"a lookup, then refused":  {events: row(requests{with(save(200), func(r *Request) { r.Carries = 1 }), save(400)}, wrong, nil), want: Failed},
		"a part saved, then refused": {
			events: row(requests{with(save(200), func(r *Request) { r.Carries, r.Endpoint = 1, "POST /head" }), save(400)}, wrong, nil), want: Unknown,
		},
		"paused before sending": {events: []Event{typed, {Step: 2, Role: Acts, Sending: true, Reason: paused, Blind: true}}, want: Failed},
		"paused while sending":  {events: []Event{typed, {Step: 2, Role: Acts, Sending: true, Input: true, Reason: paused, Blind: true}}, want: Unknown},
		"saved as it was typed": {
			events: []Event{{Step: 1, Role: Enters, Input: true, Requests: requests{with(save(200), func(r *Request) { r.Method = "PATCH" })}}, {Step: 2, Reason: paused}},
			want:   Unknown,
		},
		"suggested as it was typed": {events: []Event{{Step: 1, Role: Enters, Input: true, Requests: requests{save(200)}}, {Step: 2, Reason: paused}}, want: Failed},
		"a later step fails":        {events: append(row(requests{save(200)}, nil, saved), Event{Step: 4, Reason: paused, Errors: wrong}), want: Done},
		"another total was saved":   {events: append(row(requests{save(200)}, nil, saved), Event{Step: 4, Reason: Reason{Cause: Differs}}), want: Unknown},
		"too many requests":         {events: row(requests{save(429)}, wrong, nil), want: Failed, obstacle: RateLimit},
		"sent on to sign in":        {events: signIn(redirected), want: Failed, obstacle: SignIn},
		"saved, then signed out":    {events: signIn(with(redirected, func(r *Request) { r.Redirects = 2 })), want: Unknown, obstacle: SignIn},
	} {
		known := known
		if test.evidence != Unproven {
			known.Evidence = test.evidence
		}
		if got := Of(test.events, known); got.Outcome != test.want || got.Patience != test.patience || got.Obstacle != test.obstacle {
			t.Errorf("%s: %+v, want %s, patience %d and obstacle %q", name, got, test.want, test.patience, test.obstacle)
		}
	}
}

func TestACheckThatNoRowHasMetProvesNoRefusal(t *testing.T) {
	first := known
	first.Evidence = Unproven
	page := []Request{with(save(200), func(r *Request) { r.Document = true })}
	if got := Of(row(page, []string{"Срок лицензии истекает"}, nil), first); got.Outcome != Unknown {
		t.Errorf("a red banner gives %+v", got)
	}
	if got := Of(row(page, []string{"Пожалуйста, исправьте ошибку ниже."}, nil), first); got.Outcome != Failed {
		t.Errorf("a refusal gives %+v", got)
	}
	if got := Of(row(nil, nil, saved), first); got.Outcome != Done || got.Patience != Grace {
		t.Errorf("words alone give %+v", got)
	}
}

func TestWhatALineSaysOfTheChecksWords(t *testing.T) {
	for _, test := range []struct {
		line, words, confirmation string
		want                      stance
	}{
		{"Заявка принята", "Заявка", "", affirms},
		{"Заявка не принята", "Заявка", "", denies},
		{"Заявка не принята", "принята", "", denies},
		{"No records were saved", "saved", "", denies},
		{"0 records saved", "saved", "", denies},
		{"Сохранено: 0", "Сохранено", "", denies},
		{"The record wasn't saved", "saved", "", denies},
		{"Будет сохранено после исправления", "сохранено", "", doubts},
		{"Заявка будет принята завтра", "Заявка", "", doubts},
		{"Changes will be saved", "saved", "", doubts},
		{"Nicht gespeichert", "gespeichert", "gespeichert", doubts},
		{"Unsaved changes", "saved", "", silent},
		{"Счёт 810", "Счёт 81", "", silent},
		{"Saved with no errors", "Saved", "", affirms},
		{"Invoice No 15 saved", "saved", "", affirms},
		{"Клиент добавлен, не забудьте позвонить", "добавлен", "", affirms},
		{"Клиент Не указано добавлен", "добавлен", "", affirms},
		{"Ошибок не найдено", "Ошибок не найдено", "", affirms},
		{"Анна не оплачен", "Анна", "", affirms},
		{"Анна не добавлена", "Анна", "", denies},
		{"Счёт 12 для Анна создан", "создан", "счет … для … создан", affirms},
		{"The invoice was added successfully. You may edit it again below.", "added successfully", "", affirms},
	} {
		if got := stanceOf(test.line, test.words, known.Values, test.confirmation); got != test.want {
			t.Errorf("%q for %q: %d, want %d", test.line, test.words, got, test.want)
		}
	}
}

// site plays a save with random faults, and knows whether it stored the row. It refuses only what it has not stored.
func site(random *rand.Rand) (events []Event, stored bool) {
	var requests []Request
	var errors, lines []string
	maybe := func(oneIn int) bool { return random.IntN(oneIn) == 0 }
	switch random.IntN(6) {
	case 0:
		errors = wrong
	case 1:
		requests = []Request{save([]int{400, 403, 409, 422}[random.IntN(4)])}
	case 2:
		requests, stored = []Request{save([]int{0, 408, 500, 502, 504}[random.IntN(5)])}, maybe(2)
	case 3:
		requests, stored = []Request{with(save(0), func(r *Request) { r.NetError = "net::ERR_EMPTY_RESPONSE" })}, maybe(2)
	default:
		requests, stored = []Request{save(200)}, true
	}
	for i := range requests {
		requests[i].OwnSite = !maybe(3)
	}
	for maybe(2) {
		requests = slices.Insert(requests, random.IntN(len(requests)+1), counter([]int{0, 200, 403, 500}[random.IntN(4)]))
	}
	if maybe(2) {
		lines = saved
	}
	if maybe(4) {
		errors = append(slices.Clone(errors), "Ошибка связи")
	}
	events = row(requests, errors, lines)
	if maybe(5) {
		events = events[:2]
		events[1].Blind, events[1].Reason, events[1].Requests = true, Reason{Cause: StepFailed}, requests[:random.IntN(len(requests)+1)]
	}
	return events, stored
}

func TestNoVerdictIsUntrueWhateverGoesWrong(t *testing.T) {
	random, counts := rand.New(rand.NewPCG(1, 2)), map[Outcome]int{}
	for range 20_000 {
		events, stored := site(random)
		got := Of(events, known)
		if counts[got.Outcome]++; got.Outcome == Done && !stored || got.Outcome == Failed && stored {
			t.Fatalf("stored is %v, and the verdict %+v on %+v", stored, got, events)
		}
		if got.Outcome != Done {
			continue
		}
		events[1].Requests = append(events[1].Requests, counter(random.IntN(2)*403))
		if again := Of(events, known); again.Outcome != Done {
			t.Fatalf("a counter makes it %+v: %+v", again, events)
		}
	}
	if counts[Done] < 1000 || counts[Failed] < 1000 {
		t.Errorf("the verdicts are %v", counts)
	}
}
