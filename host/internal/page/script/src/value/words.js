// The phrases of values and of the controls that take them, which a document is sent only with the code that needs them.

import { ANYWHERE, phrase } from "../dom/words.js";

const WHOLE = "^%$";
const START = "^%";
const FIRST_WORD = String.raw`^%(?!\p{L})`;
const WORD = String.raw`(?<!\p{L})%(?!\p{L})`;

// Values.
export const YES = phrase(WHOLE, "true|yes|[✓✔☑☒✅]", "да|истина");
export const NO = phrase(WHOLE, "false|no|☐", "нет|ложь");
export const TICKED = phrase(WHOLE, "[1+xvy]|on|checked", "[хд]|вкл");
export const UNTICKED = phrase(WHOLE, "[0n-]?|off|unchecked", "н|выкл");
export const CURRENCIES = Object.entries({
  "₽": phrase(WHOLE, "ru[br]", String.raw`р(уб)?\.?|рубл(ь|я|ей)`),
  $: /^us[d$]$/i,
  "€": /^eur$/i,
});

// Dates.
export const WEEKDAY = phrase(
  String.raw`^%\.?,? `,
  "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?",
  "понедельник|вторник|среда|четверг|пятница|суббота|воскресенье|пн|вт|ср|чт|пт|сб|вс",
);
export const DATE_FILLER = phrase(ANYWHERE, String.raw`(?<=\d)(?:st|nd|rd|th)\b`, String.raw`(?<=\d)-?го(?= )`);
export const YEAR_SIGN = phrase(" ?%$", "year", String.raw`года|г\.?`);
export const BEFORE_TIME = phrase("(?:^|t|,? %?)$", "at ", "в ");
export const RANGE_START = phrase("^% ", "from", "с|от");
export const RANGE_JOINT = phrase(String.raw` (?:%|-) | ?(?:[–—~→]|\.\.) ?`, "to", "по|до");
export const PERIOD_END = phrase(WORD, "to|end|until", "по|до|конец|окончани[ея]");
/** The letters of a format, such as ДД.ММ.ГГГГ. */
export const FORMAT_LETTERS = { д: "d", м: "m", г: "y" };
export const DATE_PARTS = Object.entries({
  day: phrase(FIRST_WORD, "day|dd", "день|число|дд"),
  month: phrase(FIRST_WORD, "month|mm", "месяц|мм"),
  year: phrase(FIRST_WORD, "year|yyyy", "год|гггг"),
  hour: phrase(FIRST_WORD, "hours?|hh", "часы?|чч"),
  minute: phrase(FIRST_WORD, "minutes?", "минут[аы]"),
  second: phrase(FIRST_WORD, "seconds?", "секунд[аы]"),
  half: phrase(START, "meridiem|am/pm", "дп/пп"),
});

// Calendars.
export const CALENDAR = phrase(ANYWHERE, "calendar|(?<!up)date", "календар|дат[ауы]");
export const FORWARD = phrase(ANYWHERE, "next|^[›»>→]+$", "след|впер[её]д");
export const BACK = phrase(ANYWHERE, "prev|^[‹«<←]+$", "пред|назад");
export const BY_YEAR = phrase(ANYWHERE, "year|^(«|»|<<|>>)$", "год");
export const CONFIRMS = phrase(WHOLE, "ok|apply|done", "ок|применить|готово|выбрать");

// Fields and their lists.
export const REMOVES = phrase(ANYWHERE, "clear|remove|delete|close", "очист|удал|убрать|сброс");
export const SEARCHES = phrase(ANYWHERE, "search", "поиск|найти");
export const LOADING = phrase(START, "loading|searching", "загру[зж]|поиск[….]|ид[её]т ");
/** What a list says, or offers to do, in place of an option. */
export const NO_OPTION = phrase(
  ANYWHERE,
  String.raw`^(no (data|options|results|matches)|nothing found|(create|add|new|search)\b)|not found`,
  String.raw`^(нет (данных|вариантов|результатов)|(создать|добавить|найти|искать|поиск)(?!\p{L}))|не найден`,
);
export const CREATES = phrase(FIRST_WORD, "create", "создать");
/** The sign, or the name of the icon, that ends a select. */
export const ARROW = /[▾▼▿⌄˅⏷]$|arrow|caret|chevron|expand/i;
