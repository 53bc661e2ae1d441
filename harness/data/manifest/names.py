"""What a column's name, in lower case, says about its contents."""

import re

_GAP = r"[ _.-]?"
_NUMBERED = r"(id|no\.?|nr|num|number|name|code|#)"

PERSON = re.compile(
    r"(speaker|spkr?|talker|actor|subject|subj?|participant|patient|person|author|user|client"
    r"|respondent|interviewee|volunteer|proband|sprecher|locuteur|sujet|hablante|paciente"
    rf"|participante|sujeto)({_GAP}{_NUMBERED})?"
    rf"|(p|pt|pat|pp|r|usubj){_GAP}id|mrn|screen{_GAP}name"
)
GROUP = re.compile(rf"group({_GAP}{_NUMBERED})?")
DIALOGUE = re.compile(rf"(dialog(ue)?|conversation|conv)({_GAP}{_NUMBERED})?")

DATE = re.compile(
    r"(?!.*birth)(.*[ _.-]|visit|exam|scan|rec|recording)?"
    r"(date|datetime|timestamp|recorded|recording[ _.-](day|time)|acq_time)([ _.-].*)?"
)

FEATURE = re.compile(rf"features?|(f|x|feat|feature){_GAP}\d+|(feat|feature)[ _.-].+")
# Not measurements, though they are often numbers. No glob takes them for features.
BOOKKEEPING = re.compile(
    r"(.*[ _.-])?(id|label|labels|class|target|diagnosis|dx|split|fold)|(label|target)[ _.-].*"
    r"|y|#|no\.?|nr|row|idx|index|file|filename|name|path|unnamed: \d+|__index_level_\d+__"
    rf"|{PERSON.pattern}|{GROUP.pattern}|{DATE.pattern}"
)

_SCALES = "age|mmse|moca|adas|phq|bdi|hamd|hdrs|madrs|gad|score|total"
SCALE = re.compile(rf"(.*[ _.-])?({_SCALES})\d*([ _.-].*)?")
# These may follow the label as closely as a person does, and are none.
COVARIATE = re.compile(
    rf"(?!.*(subj|participant|patient|speaker)({_GAP}{_NUMBERED})?$)"
    rf"(.*[ _.-])?({_SCALES}|cdr|sex|gender|education|educ?|years|rating|severity|stage|diagnosis"
    r"|dx|label|class|target|emotion|sentiment|valence|arousal|medication|site|cent(er|re)"
    r"|subreddit|topic)\d*([ _.-](?!id$).*)?"
)
# A unit may follow, as in "start_ms" and "onset (s)".
_TIME = rf"({_GAP}time)?([ _.-]*\(?(s|secs?|seconds|ms|msec|milliseconds)\)?)?"
_WORDS = {"start": "start|begin|onset|from|[tx]min", "end": "end|stop|offset|to|[tx]max"}
TIMES = {
    role: re.compile(rf"(.*[ _.-]|t|seg|segment|time)?({words}){_TIME}")
    for role, words in (_WORDS | {"duration": "duration|dur"}).items()
}
# If no file repeats, only these are times: `onset` and `treatment_start` may be of an illness.
PLAIN_START = re.compile(rf"((seg|segment|clip|window|t|time){_GAP})?(start|begin|offset){_TIME}")
MILLISECONDS = re.compile(r".*(ms|msec|milliseconds)\)?")
