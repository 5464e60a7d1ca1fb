package routines

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestARoutineSavedFromRefsRunsInAnotherTabAfterARestart(t *testing.T) {
	c := newCRM(t)
	tab := c.Open(c.url)
	opened := tab.Call("browser_click", args{"target": tab.Ref("button", "Новый клиент")})
	tab.Call("browser_fill", args{"fields": list{
		args{"target": harness.Ref(t, opened, "textbox", "Имя"), "value": "Анна"}, args{"target": harness.Ref(t, opened, "textbox", "Код"), "value": "007"},
	}})
	tab.Call("browser_click", args{"target": harness.Ref(t, opened, "button", "Сохранить")})
	tab.Close()

	save := args{"action": "save", "name": c.name, "last": 3, "values": args{"Имя": "Анна", "Код": "007"}}
	harness.Contains(t, c.Fail(broker.BadArgument, tool, save), "nothing checks that step 3")
	save["steps"] = list{step("wait", args{"text": "Сохранено"})}
	harness.Contains(t, c.Call(tool, save), `{"target":"textbox \"Имя\"`, `"value":"{{Код}}"`, `{"target":"button \"Сохранить\"`, "counts as done")

	harness.Contains(t, c.NewClient().Call(tool, c.runArgs(args{"rows": c.rows("Пётр;1", "Анна;007", "Иван;2")})), "3 of 3 rows done")
	c.expect("Анна;007", "Пётр;1", "Иван;2")
}

func TestRefsOfPagesThatAreGoneBecomeDescriptions(t *testing.T) {
	c := newCRM(t)
	c.Site.PageAt("/list", `<a href="/form">Добавить</a>`)
	c.Site.PageAt("/form", `<form method="post" action="/added"><label>Имя <input name="name"></label><button>Записать</button></form>`)
	c.Site.HandleFunc("POST /added", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.FormValue("name") == "Пётр" {
			fmt.Fprint(w, `<p style="color: red">Такой клиент уже есть</p>`)
			return
		}
		c.add(r)
		fmt.Fprintf(w, `<p>Добавлен %s</p><a href="/form">Добавить</a>`, html.EscapeString(r.FormValue("name")))
	})
	tab := c.Open(c.Site.URL("/list"))
	link := tab.Ref("link", "Добавить")
	tab.Call("browser_click", args{"target": link})
	field := tab.Ref("textbox", "Имя")
	tab.Call("browser_type", args{"target": field, "text": "Анна", "submit": true})
	tab.Call(tool, args{"action": "save", "name": c.name, "values": args{"Имя": "Анна"}, "steps": list{
		step("click", args{"target": link}), step("type", args{"target": field, "text": "{{Имя}}", "submit": true}), step("wait", args{"text": "Добавлен"}),
	}})

	// The refusal's page has no link, and loading it again would post the form again.
	harness.Contains(t, c.command(1, "run", c.name, "--rows", c.file("Имя", "Анна", "Иван", "Пётр", "Олег")), "3 of 4 rows done", `row 4 failed: the page said "Такой клиент уже есть"`)
	c.expect("Анна;", "Иван;", "Олег;")
}

func TestAValueNamesOneElementExactlyOrNone(t *testing.T) {
	c := newCRM(t)
	page := `<p id="note"></p><table onclick="hits.push(event.target.id); note.textContent = 'Открыт'">`
	for i, name := range []string{"Петров", "Иванова", "Сидоров", "Сидоров", `ООО "Луч"`} {
		page += fmt.Sprintf(`<tr><td>%s<td><button id="b%d">Открыть</button>`, html.EscapeString(name), i)
	}
	tab := c.save(c.Site.Page(page+`</table><script>hits = []</script>`), list{
		step("click", args{"target": `button "Открыть" in "{{Имя}}"`, "timeoutMs": 1500}), step("wait", args{"text": "Открыт"}),
	})
	harness.Contains(t, c.run(args{"rows": c.rows("Петров;", "Иванов;", "Сидоров;", `"ООО ""Луч""";`, "#b1;")}), "2 of 5 rows done", "rows 3-4, 6")
	tab.Expect("hits", []string{"b0", "b4"})
}

func TestAPasswordIsNeverStored(t *testing.T) {
	c := newCRM(t)
	tab := c.OpenHTML(`<label>Ключ <input id="key" type="password"></label><button onclick="this.after('Готово')">Войти</button>`)
	check := step("wait", args{"text": "Готово"})
	tab.Fail(broker.Denied, tool, args{"action": "save", "name": c.name, "steps": list{step("type", args{"target": "#key", "text": "тайна"}), check}})
	tab.Call("browser_click", args{"target": "#key"})
	tab.Call("browser_type", args{"text": "тайна"})
	harness.Lacks(t, tab.Fail(broker.Denied, tool, args{"action": "save", "name": c.name, "last": 2, "steps": list{check}}), "тайна")

	tab.Call(tool, args{"action": "save", "name": c.name, "last": 2, "values": args{"Ключ": "тайна"}, "steps": list{check}})
	files, _ := filepath.Glob(filepath.Join(c.Home.Routines(), "*"))
	for _, file := range files {
		content, _ := os.ReadFile(file)
		harness.Lacks(t, string(content), "тайна")
	}
	harness.Contains(t, c.Call(tool, args{"action": "show", "name": c.name}), "{{Ключ}}")
}

func TestARoutineFillsAntDesignsSelectsAndDates(t *testing.T) {
	c := newCRM(t)
	tab := c.OpenApp(`
		import { App, Button, ConfigProvider, DatePicker, Form, Input, Select } from "antd";
		import ru from "antd/es/locale/ru_RU";
		import { createRoot } from "react-dom/client";
		function Client() {
			const [form] = Form.useForm();
			const { message } = App.useApp();
			const save = async ({ name, city, due }) => {
				if (name === "Пётр") return message.error("Такой клиент уже есть");
				await fetch("/clients", { method: "POST", body: new URLSearchParams({ name, code: city + " " + due.format("YYYY-MM-DD") }) });
				form.resetFields();
				message.success("Клиент сохранён");
			};
			return <Form form={form} onFinish={save}>
				<Form.Item name="name" label="Имя" rules={[{ required: true }]}><Input /></Form.Item>
				<Form.Item name="city" label="Город"><Select options={["Тулун", "Тула", "Омск"].map((value) => ({ value }))} /></Form.Item>
				<Form.Item name="due" label="Срок"><DatePicker format="DD.MM.YYYY" /></Form.Item>
				<Button htmlType="submit">Сохранить</Button>
			</Form>;
		}
		createRoot(root).render(<ConfigProvider locale={ru}><App><Client /></App></ConfigProvider>);`)
	tab.WaitFor(`document.querySelector("form")`)
	tab.Call("browser_batch", args{"steps": list{
		step("fill", args{"fields": list{
			args{"target": "text=Имя", "value": "Анна"}, args{"target": "text=Город", "value": "Омск"}, args{"target": "text=Срок", "value": "2027-02-01"},
		}}),
		step("click", args{"target": "text=Сохранить"}), step("wait", args{"text": "Клиент сохранён"}),
	}})
	tab.Call(tool, args{"action": "save", "name": c.name, "last": 1, "values": args{"Имя": "Анна", "Город": "Омск", "Срок": "2027-02-01"}})
	rows := c.file("Имя;Город;Срок", "Анна;Омск;01.02.2027", "Иван;Тула;03.04.2027", "Пётр;Омск;05.06.2027", "Олег;Тулун;07.08.2027")
	answer := c.run(args{"rows": rows})
	for range 3 { // A loaded machine needs more than one call.
		answer += c.run(args{"rows": rows})
	}
	harness.Contains(t, answer, "3 of 4 rows done", `row 4 failed: the page said "Такой клиент уже есть"`)
	c.expect("Анна;Омск 2027-02-01", "Иван;Тула 2027-04-03", "Олег;Тулун 2027-08-07")
}
