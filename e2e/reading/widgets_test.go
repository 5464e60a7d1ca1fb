package reading

import (
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestADrawnSelectIsOneLineAndAClickOnItOpensIt(t *testing.T) {
	const (
		label = `<label for=c>Город</label> `
		input = `<input id=c role=combobox aria-expanded=false autocomplete=new-password `
		frame = `<div id=box style="position:relative;border:1px solid;width:300px;min-height:30px`
		cross = `<i style="cursor:pointer" onmousedown="window.removed = true">×</i>`
	)
	w := harness.New(t)
	for name, page := range map[string]struct{ html, want string }{
		"value over its input": {
			label + frame + `"><span style="position:absolute;inset:0">` + input + `style="width:100%;height:100%;border:0"></span>
			<span style="position:relative;display:block;line-height:34px">Уфа</span></div>`,
			`combobox "Город" [e] = "Уфа" collapsed`,
		},
		"transparent input": {
			label + frame + `">` + input + `readonly style="opacity:0;width:100%"></div>`,
			`combobox "Город" [e] collapsed`,
		},
		"placeholder": {
			label + frame + `"><span style="color:#999">Выберите</span>` + input + `style="border:0;width:2px"></div>`,
			`combobox "Город" [e] placeholder "Выберите" collapsed`,
		},
		"tags and a search": {
			label + frame + `;display:flex"><div style="width:140px;text-align:right">Омск</div><div>` + cross + `Уфа</div>` + input + `value="Ту" style="border:0;width:0;padding:0"></div>`,
			"combobox \"Город\" [e] = \"Омск, Уфа\" typed \"Ту\" collapsed\nclickable \"×\" [e] (Уфа)",
		},
		"label by reference and a hidden input": {
			`<div id=l style="cursor:pointer">Город</div>` + frame + `"><div id=c role=combobox tabindex=0 aria-labelledby="l c">Уфа</div>
			<input aria-hidden=true tabindex=-1 value=3 style="opacity:0;position:absolute;pointer-events:none"></div>`,
			`combobox "Город" [e] = "Уфа"`,
		},
		"in place of a select": {
			`<label for=s>Город</label><select id=s hidden><option>Омск<option selected>Уфа</select>` + frame + `"><div id=c role=combobox>Уфа</div></div>`,
			`combobox "Город" [e] = "Уфа" (or Омск)`,
		},
		"label inside": {
			frame + `"><button id=c role=combobox style="display:flex"><b>Город</b><span>Уфа</span></button></div>`,
			`combobox "Город" [e] = "Уфа"`,
		},
	} {
		t.Log(name)
		tab := w.OpenHTML(page.html + `<script>box.insertAdjacentHTML("beforeend",
			"<div id=list role=listbox hidden style='position:absolute;top:100%'><div role=option>Тула</div></div>");
			box.onmousedown = () => { list.hidden = false }</script>`)
		same(t, snapshotOf(tab, nil), page.want)
		tab.Call("browser_click", args{"target": tab.Ref("combobox", "Город")})
		tab.Expect("[list.hidden, window.removed ?? false]", []bool{false, false})
		open := snapshotOf(tab, nil)
		harness.Contains(t, open, `option "Тула" [e]`)
		harness.Lacks(t, open, `Уфа, Тула`, `= "Тула"`)
		tab.Close()
	}
}

func TestTextBesideAPlainComboboxIsNotItsValue(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div style="border:1px solid"><p>Куда везти<p><input role=combobox aria-label=Адрес style="border:0"><p>До двери</div>
		<div style="border:1px solid">Поиск <input role=combobox aria-label=Товар></div>`)
	same(t, snapshotOf(tab, nil), "Куда везти\ncombobox \"Адрес\" [e]\nДо двери\nПоиск combobox \"Товар\" [e]")
}

func TestAWrapperThatRepeatsItsLinkIsOneControlAndTheLinkGetsTheClick(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div role=menuitem aria-current=page><a href="#bills">Счета</a></div>`)
	same(t, snapshotOf(tab, nil), `menuitem "Счета" [e] current`)
	tab.Call("browser_click", args{"target": tab.Ref("menuitem", "Счета")})
	tab.Expect("location.hash", "#bills")
}

func TestAReadOnlyFieldIsRefusedWithoutWaitingForItToChange(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<input id=sum readonly value=5>`)
	// A call that kept trying would outlast the harness's patience.
	tab.Fail(broker.NotActionable, "browser_type", args{"target": "#sum", "text": "7", "timeoutMs": 50_000})
	tab.Expect("sum.value", "5")
}

func TestAKitsFieldsAreEachShownOnceWithTheirNames(t *testing.T) {
	w := harness.New(t)
	for _, kit := range []string{"gravity", "antd", "mui"} {
		tab := w.OpenKit(kit)
		text := snapshotOf(tab, nil)
		harness.Contains(t, text, `combobox "Город" [e]`, `combobox "Метки" [e]`, `slider "Скидка" [e]`)
		harness.Lacks(t, text, "password", "textbox [e]", "clickable [e]")
		for _, name := range []string{"Город", "Контрагент", "Метки", "Скидка"} {
			if count := strings.Count(text, name); count != 1 {
				t.Errorf("%s: %s is there %d times", kit, name, count)
			}
		}
		tab.Close()
	}
}
