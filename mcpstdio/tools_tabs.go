package mcpstdio

import "yandex-browser-mcp/broker"

func tabTools() toolset {
	return toolset{
		{
			request:     requestOf[broker.Tabs](),
			description: "List the user's open tabs: id, title, URL. query filters by title or URL.",
			effect:      reads,
			params:      []param{text("query"), browserParam(), maxCharsParam(), text("cursor")},
			standsAlone: true,
		},
		{
			request:     requestOf[broker.Open](),
			description: "Open a URL in a new background tab and wait for it to load. Later calls default to this tab.",
			effect:      moves,
			params: []param{
				text("url").required(),
				flag("active").about("Show it to the user"),
				browserParam().about("Label from browser_tabs"),
			},
			standsAlone: true,
		},
		{
			request:     requestOf[broker.Activate](),
			description: "Bring a tab to the front for the user. Other tools work without this.",
			effect:      moves,
			params:      []param{tabParam()},
		},
		{
			request:     requestOf[broker.Close](),
			description: "Close a tab.",
			effect:      changes,
			params:      []param{tabParam().required()},
			standsAlone: true,
		},
		{
			request:     requestOf[broker.Navigate](),
			description: "Load url in the tab, or move through its history. Waits for the page.",
			effect:      moves,
			params:      []param{text("url"), choice("history", "back", "forward", "reload"), tabParam(), timeoutParam()},
			check:       func(args arguments) error { return args.exactlyOne("url", "history") },
		},
	}
}
