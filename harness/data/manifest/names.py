"""What a column's name, in lower case, says about its contents."""

import re

_GAP = r"[ _.-]?"
_NUMBERED = r"(id|no\.?|nr|num|number|name|code|#)"

PERSON = re.compile(
    r"(speaker|spkr?|talker|actor|subject|subj?|participant|patient|person|author|user|client"
    r"|respondent|interviewee|volunteer|proband|sprecher|locuteur|sujet|hablante|paciente"
    rf"|participante|sujeto)({_GAP}{_NUMBERED})?"
    rf"|(p|pt|pat|pp|r|s|u|usubj){_GAP}id|mrn|screen{_GAP}name"
)
GROUP = re.compile(rf"group({_GAP}{_NUMBERED})?")
DIALOGUE = re.compile(rf"(dialog(ue)?|conversation|conv)({_GAP}{_NUMBERED})?")

FEATURE = re.compile(rf"features?|(f|x|feat|feature){_GAP}\d+|(feat|feature)[ _.-].+")
# Not measurements, though they are often numbers. No glob takes them for features.
BOOKKEEPING = re.compile(
    r"(.*[ _.-])?(id|label|labels|class|target|diagnosis|dx|split|fold)|(label|target)[ _.-].*"
    r"|y|#|no\.?|nr|row|idx|index|file|filename|name|path|unnamed: \d+|__index_level_\d+__"
    rf"|{PERSON.pattern}|{GROUP.pattern}"
)

_SCALES = "age|mmse|moca|adas|phq|bdi|hamd|hdrs|madrs|gad|score|total"
SCALE = re.compile(rf"(.*[ _.-])?({_SCALES})\d*([ _.-].*)?")
# These may follow the label as closely as a person does, and are none.
COVARIATE = re.compile(
    rf"(.*[ _.-])?({_SCALES}|cdr|sex|gender|education|educ?|years|rating|severity|stage|diagnosis"
    r"|dx|label|class|target|emotion|sentiment|valence|arousal|medication|site|cent(er|re)"
    r"|subreddit|topic)\d*([ _.-](?!id$).*)?"
)
DATE = re.compile(
    r"(?!.*birth).*(date|recorded([ _.-](at|on))?)|date[ _.-](?!.*birth).*|acq_time"  # as in BIDS
)

# A unit may follow, as in "start_ms" and "onset (s)".
_TIME = rf"({_GAP}time)?([ _.-]*\(?(s|secs?|seconds|ms|msec|milliseconds)\)?)?"
_OF = rf"((segment|seg|clip|t|time){_GAP})?"
TIMES = {
    "start": re.compile(rf"{_OF}(start|begin|onset){_TIME}|tmin|xmin"),
    "end": re.compile(rf"{_OF}(end|stop|offset){_TIME}|tmax|xmax"),
    "duration": re.compile(rf"{_OF}(duration|dur){_TIME}"),
}
MILLISECONDS = re.compile(r".*(ms|msec|milliseconds)\)?")
