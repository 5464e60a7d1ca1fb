import Autocomplete from "@mui/material/Autocomplete";
import Checkbox from "@mui/material/Checkbox";
import FormControlLabel from "@mui/material/FormControlLabel";
import FormLabel from "@mui/material/FormLabel";
import MenuItem from "@mui/material/MenuItem";
import Radio from "@mui/material/Radio";
import RadioGroup from "@mui/material/RadioGroup";
import Slider from "@mui/material/Slider";
import Stack from "@mui/material/Stack";
import Switch from "@mui/material/Switch";
import TextField from "@mui/material/TextField";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { ruRU } from "@mui/x-date-pickers/locales";
import "dayjs/locale/ru";
import { cities, mount, partners, payments, tags, usePeople } from "./form.jsx";

const localeText = ruRU.components.MuiLocalizationProvider.defaultProps.localeText;

function Order({ state, set }) {
  const [people, search] = usePeople();
  const fromEvent = (key) => (event) => set(key)(event.target.value);
  const fromValue = (key) => (_, value) => set(key)(value);
  const select = (key, label, labels, multiple) => (
    <TextField select label={label} value={state[key]} onChange={fromEvent(key)} slotProps={{ select: { multiple } }}>
      {labels.map((name) => (
        <MenuItem key={name} value={`id:${name}`}>
          {name}
        </MenuItem>
      ))}
    </TextField>
  );
  const autocomplete = (key, label, more) => (
    <Autocomplete onChange={fromValue(key)} renderInput={(input) => <TextField {...input} label={label} />} {...more} />
  );
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs} adapterLocale="ru" localeText={localeText}>
      <Stack spacing={1} sx={{ width: 500 }}>
        <TextField label="Имя" onChange={fromEvent("name")} />
        {select("city", "Город", cities, false)}
        {autocomplete("partner", "Контрагент", { options: partners })}
        {autocomplete("manager", "Менеджер", {
          options: people,
          filterOptions: (all) => all,
          onInputChange: (_, text) => search(text),
        })}
        {select("tags", "Метки", tags, true)}
        {autocomplete("branches", "Филиалы", { options: cities, multiple: true, defaultValue: ["Уфа"] })}
        <DatePicker label="Срок" onChange={(day) => set("due")(day?.format("YYYY-MM-DD"))} />
        <Stack direction="row" spacing={1}>
          <DatePicker label="Период" onChange={set("from")} />
          <DatePicker label="по" onChange={set("to")} />
        </Stack>
        <TextField label="Сумма" type="number" onChange={fromEvent("amount")} />
        <Slider aria-label="Скидка" onChange={fromValue("discount")} />
        <FormControlLabel label="Уведомлять" control={<Switch onChange={fromValue("notify")} />} />
        <FormControlLabel label="Согласовано" control={<Checkbox onChange={fromValue("agreed")} />} />
        <FormLabel id="payment">Оплата</FormLabel>
        <RadioGroup row aria-labelledby="payment" onChange={fromValue("payment")}>
          {payments.map((name) => (
            <FormControlLabel key={name} value={name} label={name} control={<Radio />} />
          ))}
        </RadioGroup>
      </Stack>
    </LocalizationProvider>
  );
}

mount(Order, { city: "id:Уфа", tags: [], branches: ["Уфа"] });
