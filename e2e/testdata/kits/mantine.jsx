import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import { Checkbox, MantineProvider, MultiSelect, NumberInput, Select, Stack, TextInput } from "@mantine/core";
import { DateInput, DatePickerInput, DatesProvider } from "@mantine/dates";
import "dayjs/locale/ru";
import { cities, mount, partners, tags } from "./form.jsx";

function Order({ set }) {
  return (
    <MantineProvider>
      <DatesProvider settings={{ locale: "ru" }}>
        <Stack w={420} gap={4}>
          <TextInput label="Имя" onChange={(event) => set("name")(event.target.value)} />
          <NumberInput label="Сумма" decimalSeparator="," thousandSeparator=" " onChange={set("amount")} />
          <DateInput label="Срок" onChange={set("due")} />
          <DatePickerInput label="Период" type="range" onChange={set("period")} />
          <Select label="Город" data={cities} defaultValue="Уфа" onChange={set("city")} />
          <Select label="Контрагент" data={partners} searchable limit={10} onChange={set("partner")} />
          <MultiSelect label="Метки" data={tags} defaultValue={["Розница"]} onChange={set("tags")} />
          <Checkbox label="Уведомлять" onChange={(event) => set("notify")(event.target.checked)} />
        </Stack>
      </DatesProvider>
    </MantineProvider>
  );
}

mount(Order, { city: "Уфа", tags: ["Розница"] });
