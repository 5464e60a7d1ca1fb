package tools

import "yandex-browser-mcp/broker"

func tabTools() Set {
	return Set{
		{
			request:     broker.Tabs{},
			description: "List the user's open tabs: id, title, URL. query filters by title or URL.",
			params:      []param{text("query"), browserParam(), maxCharsParam(), text("cursor")},
			standsAlone: true,
		},
		{
			request:     broker.Open{},
			description: "Open a URL in a new background tab and wait for it to load. Later calls default to this tab.",
			params: []param{
				text("url").required(),
				flag("active").about("Show it to the user"),
				browserParam().about("Label from browser_tabs"),
			},
			standsAlone: true,
		},
		{
			request:     broker.Activate{},
			description: "Bring a tab to the front for the user. Other tools work without this.",
			params:      []param{tabParam()},
		},
		{
			request:     broker.Close{},
			description: "Close a tab.",
			params:      []param{tabParam().required()},
			standsAlone: true,
		},
		{
			request:     broker.Navigate{},
			description: "Load url in the tab, or move through its history. Waits for the page.",
			params:      []param{text("url"), choice("history", "back", "forward", "reload"), tabParam(), timeoutParam()},
			check:       func(args Args) error { return args.exactlyOne("url", "history") },
		},
	}
}
