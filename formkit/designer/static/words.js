// Plain words for the keys and types that come with formkit. Any other goes by its own name and description.

export const plain = (word) =>
  String(word)
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase());

export const TYPES = {
  text: ["Handwriting", "Aa", "A name or a remark. Kept as a picture, for someone to type."],
  number: ["Number", "12", "An amount, an age or a weight."],
  phone: ["Phone number", "+9", "Checked against the country's numbers."],
  digits: ["ID or code", "07", "One digit to a box. Leading zeros count."],
  date: ["Date", "31", "Gregorian or Solar Hijri."],
  time: ["Time", "8:0", "Hours and minutes."],
  checkbox: ["Checkbox", "✓", "One box: ticked or not."],
  choice: ["Choice", "◉", "One or several of a list of options."],
  table: ["Table", "▦", "Rows of the same questions, as in a register."],
  matrix: ["Grid of choices", "⁝⁝", "Several questions with the same options."],
  tally: ["Tally", "∘∘", "Bubbles to mark; they are counted."],
  bubble_digits: ["Digits with bubbles", "⓪", "Each digit is written and also marked."],
  signature: ["Signature", "✎", "A signature or a thumbprint."],
  barcode: ["Sticker", "‖|", "A place for a QR or barcode sticker."],
  qr: ["Set when printing", "▣", "Such as the district. It travels in the page's QR code."],
  heading: ["Heading", "H", "The title of a section."],
  note: ["Note", "¶", "Instructions, or words to read out."],
  row: ["Side by side", "⇆", "Puts fields next to each other."],
  group: ["Section", "§", "Fields under one heading, which can be skipped together."],
  page_break: ["New page", "↧", "What follows starts on a new page."],
};
export const typeTitle = (type) => TYPES[type]?.[0] ?? plain(type);
export const typeIcon = (type) => TYPES[type]?.[1] ?? String(type).slice(0, 2);

/** A title, and help that replaces the schema's description if it is given. */
export const KEYS = {
  label: ["Label", ""],
  title: ["Title", ""],
  id: ["Short name", "Names the PDF and the tables of results."],
  name: ["Name in the results", ""],
  hint: ["Hint", ""],
  skip_note: ["When it applies, in your own words", "Printed in the place of formkit's “Only if …”."],
  clock: ["Hours on the clock", "With 12, people tick am or pm."],
  length: ["Boxes"],
  min_length: ["Fewest digits", "A shorter number is flagged."],
  min: ["Lowest"],
  max: ["Highest"],
  rows: ["Rows", ""],
  groups: ["Groups of boxes", "Such as 4, 4, 4."],
  widths: ["Shares of the width", "Such as 2, 1. By default even."],
  region: ["Country", ""],
  mobile: ["Mobile numbers only", ""],
  options: ["Options", ""],
  questions: ["Questions", ""],
  multiple: ["Several may be marked", ""],
  other: ["Add “Other”, with a box to write in", ""],
  totals: ["Add up", "A total is printed below these columns, and checked."],
  total_of: ["Is the total of"],
  required: ["Must be filled in", ""],
  relevant: ["Only applies if", "An answer at other times is flagged."],
  constraint: ["The answer must meet"],
  check: ["Each sheet must meet", ""],
  message: ["Message if it does not", ""],
  unique: ["No two sheets may have the same", ""],
  sensitive: ["Personal data", "Left out of exports for sharing."],
  review: ["Shown to a person", ""],
  list: ["Must be on the list", "Add lists under Form settings."],
  lists: ["Master lists", "Known workers or villages, from an Excel or CSV file."],
  rules: ["Rules across fields", ""],
  languages: ["Languages", "The first one sets the page's direction."],
  numerals: ["Digits that people write", ""],
  logo: ["Logo", ""],
  fonts: ["Fonts for other scripts", ""],
  correction: ["Correcting a tick", ""],
  max_pages: ["Most pages"],
  reference_is_blank: ["The picture is of a blank form", ""],
};
export const VALUES = {
  dmy: "Day, month, year",
  mdy: "Month, day, year",
  ymd: "Year, month, day",
  solar_hijri: "Solar Hijri",
  doubtful: "If in doubt",
  always: "Always",
  double: "Always, to two people",
  fill: "A blacked-out box is cancelled",
  none: "Every mark counts",
};
export const NUMERALS = {
  latin: "Latin 123",
  devanagari: "Devanagari १२३",
  persian: "Persian ۴۵۶",
  pashto: "Pashto ۴۵۶",
  dari: "Dari ۴۵۶",
  urdu: "Urdu",
  arabic: "Arabic ٤٥٦",
};

const LANGUAGES = "en hi ps prs ur fa ar fr es pt sw ne mr so ha id tr ru bn am ta te kn gu pa si my km".split(" ");

export function languageName(code) {
  try {
    return code === "prs" ? "Dari" : new Intl.DisplayNames("en", { type: "language" }).of(code);
  } catch {
    return String(code);
  }
}
export const languageOptions = () => LANGUAGES.map((code) => [code, languageName(code)]);

export function wording(label, language) {
  return String((label && typeof label === "object" ? label[language] || Object.values(label)[0] : label) ?? "");
}

export const fieldTitle = (field, language) =>
  wording(field.label, language) || (field.name ? plain(field.name) : typeTitle(field.type));

/** The server's messages go on from a key's name. */
export const sentence = (message) =>
  message.replace(/^(is|has|needs|leaves|add|lies|cannot) /, "This $&").replace(/^./, (c) => c.toUpperCase());
