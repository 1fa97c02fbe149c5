# Called as: check.py INPUT ANSWER FEEDBACK_DIR/ < UPLOAD
# Exit 42 accepts and 43 rejects; anything else is an error of the contest, not of the student.
# The arena hands the upload over as UTF-8 with LF, however it was saved.
import csv
import math
import re
import sys
from pathlib import Path

KEY, VALUE = "id", "rent"
ids_file, truth_file, feedback = map(Path, sys.argv[1:4])


def finish(code, message):
    (feedback / "teammessage.txt").write_text(message, encoding="utf-8")
    sys.exit(code)


def rows_of(text):
    """Yields line, id and value for each row below the header, whichever sign parts the cells."""
    lines = text.split("\n")
    for start, line in enumerate(lines):
        for delimiter in ",;\t|":
            header = [cell.strip(' \t"').lower() for cell in line.split(delimiter)]
            if header.count(KEY) == header.count(VALUE) == 1:
                reader = csv.reader(lines[start + 1:], delimiter=delimiter, skipinitialspace=True)
                for row in reader:
                    number, cells = start + 1 + reader.line_num, dict(zip(header, map(str.strip, row)))
                    if any(map(str.strip, row[len(header):])):
                        finish(43, f"Line {number} has more cells than the header. Write numbers as 1234.5, without a comma.")
                    yield number, cells.get(KEY, ""), cells.get(VALUE, "")
                return
    finish(43, f"The file has no header with the columns {KEY} and {VALUE}. Start from the starter file, and save it as CSV.")


def read_values(text, wanted):
    values, marks = {}, set()
    for line, key, value in rows_of(text):
        key = re.sub(r"^(\d+)[.,]0+$", r"\1", key)  # as a table library writes whole numbers
        if key not in wanted:
            continue
        if key in values:
            finish(43, f"Line {line} repeats the {KEY} {key}. Keep one row for each.")
        if not re.fullmatch(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?", value, re.ASCII):
            finish(43, f"Line {line} has {value[:40]!r} as its {VALUE}. Write a plain number, such as 1234.5.")
        marks |= set(value) & set(".,")
        if len(marks) > 1:
            finish(43, f"Line {line} has {value}, so the file has both points and commas in numbers. Write them all as 1234.5.")
        values[key] = value
    # 1,234 may be a thousand times 1.234, unless some other number shows that the sign marks decimals.
    marked = [value for value in values.values() if set(value) & marks]
    if marked and all(re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", value) for value in marked) and (marks == {","} or len(marked) < len(values)):
        finish(43, f"It is not clear whether {marked[0]} has decimals or thousands. Write numbers as 1234.0 or 1.2340.")
    return {key: float(value.replace(",", ".")) for key, value in values.items()}


ids = ids_file.read_text().split()
try:
    predicted = read_values(sys.stdin.buffer.read().decode(errors="replace"), set(ids))
except csv.Error as error:
    finish(43, f"This is not a CSV file: {error}.")
missing = [key for key in ids if key not in predicted]
if missing:
    finish(43, f"{len(missing)} of {len(ids)} predictions are missing, such as that for the {KEY} {missing[0]}.")

with truth_file.open() as file:
    errors = [predicted[row[KEY]] - float(row[VALUE]) for row in csv.DictReader(file)]
error = math.hypot(*errors) / math.sqrt(len(errors))
(feedback / "score.txt").write_text(f"{error:.4f}")
finish(42, f"The root mean squared error is {error:.4f}, on {len(errors)} of your {len(ids)} predictions.")
