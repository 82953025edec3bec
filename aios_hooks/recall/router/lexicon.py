"""What a small vault cannot teach the router: which words say little.

The lists are searched as text. Making sets of their stems would cost more than the rest of the hook.
"""

from aios_hooks.words.stems import stem

# Words that could stand in a prompt about anything.
_EVERYDAY = """
 able above accept accidentally across act actually add adjust affect afternoon against ago agree ahead allow almost
 alone along already alright although always amazing among annoying another answer anymore anyone anything anyway apart
 app apparently appear application apply approach area argument around arrive ask assume attempt available avoid aware
 away awesome back bad barely base basic basically beautiful become begin behind believe below besides best better
 beyond big bigger biggest bit bottom box break brief bring call cannot care careful carry case cause certain chance
 change check cheers choose class clean clear clearer clearly close code codebase come comment common complete
 completely concern confirm confuse consider constantly contain continue convert cool correct couple cover crazy create
 current cut day deal decide decision deep definitely describe despite detail difference different directly directory
 discuss done doubt down due earlier early easier easy edit effect effort either else elsewhere empty end enough ensure
 entire especially even eventually ever every everyone everything everywhere exact exactly example exist expect explain
 extra fairly fall far fast favour feel few figure file finally find fine finish first five fix focus folder follow
 forget forward four fresh friendly front full fully function further future general get give go going gonna good got
 great guess half hand handle happen happy hard heavy hello help helper hey hi high higher hmm hold honestly hope hour
 however huge idea imagine immediately implement important impossible improve include increase indeed initial input
 inside instead interest investigate involve issue keep kind know large last late later latest lead learn least leave
 left less let like likely line list little live long longer look lose lot love low lower mainly major make manage many
 matter may maybe mean mention method middle might mind minor minute miss mistake module moment month morning mostly
 move much must name near nearly necessary need neither never new next nice nobody none nope normal normally note
 nothing notice now number obvious occasionally occur odd off often oh ok okay old older one open opinion option
 original otherwise out output over overall own part particular past people per perfect perhaps person pick piece place
 plain plan please plenty plus point possible prefer prepare present pretty prevent previous print probably problem
 proceed produce program project proper properly provide put question quick quickly quite randomly rarely rather reach
 read ready real realise really reason recent recently recommend reduce regular relate relevant remain remember remind
 remove repeat replace repo repository require resolve rest result return reuse right rough roughly run safe say script
 second see seem send seriously set several shall short shorter show side similar simple simpler simply since single
 situation slightly small smaller snippet solution solve somehow someone something sometimes somewhere soon sorry sort
 sound special specific spot stand start stay step still stop straight strange string stuff suddenly suggest supposed
 sure surprise survive take talk tell tend terrible text thank therefore thing think though three throughout thx tidy
 time tiny today together tomorrow tonight top totally toward tricky trouble try turn two typical ugly unable under
 understand undo unexpected unfortunately unless unlike up update upon us usage use useful user usual usually value
 variable various verify via wait want way week weird well whatever whenever wherever whether whole wish within without
 wonder word work worry worse worth write wrong yeah year yep yes yesterday yet
 aber auch das dem den der die ein eine für ich ist mit nicht und von wie wir zu bitte danke
 avec dans des est et les merci nous pas pour que qui sur une como con del el gracias la las los para por una uma
"""
# Words that have a subject, yet come up in most software projects.
_COMMON = """
 abort absolute abstract access account accurate achieve action active adapt address admin adopt advance advice age
 agent algorithm alias align allocate alter alternative amount analyse analysis analyze angle animate annotation
 announce api append arm arrange array arrow article aspect assemble assert assign assist associate async atomic attach
 attention attribute audience author auto automatic average await background balance band bar bash batch behave
 behavior behaviour belong benefit binary bind black blame blank blind block blow blue board body bold book bool
 boolean border bother bound boundary bracket branch bright broad browse bug build bump burn busy button byte callback
 cancel capable capacity capture card cast catch category cell center centre chain challenge channel character chart
 chat cheap checkbox child choice chunk circle city claim clamp click client clip clone closure cold collapse collect
 colon color colour column combine comma command compact company compare compatible compile complain complex component
 compose comprehension compute concatenate concept condition config conflict connect consist console constant construct
 constructor consume content context contrast contribute control conversation copy core corner correspond cost count
 counter country course critical crop cross cursor curve custom cycle daily damage danger dark data date dead debug
 declare decorator decrease default defer define delay delete deliver demand deny depend derive design desktop
 destination detect determine dev develop device dict dictionary diff digit dim direction dirty disable discard
 discover dismiss display distance distinct distribute divide docstring document dot double draft drag draw drift drive
 drop dropdown dry dump duration dynamic edge editor efficient eight element emit enable encounter endpoint enforce
 engine enter entry enum environment equal equivalent error escape essential estimate evaluate event evidence exceed
 except exclude execute exit expand experience explicit explore export expose expression extend extension external
 extract face fact factory fade fail failure fair fake false familiar fault favor feature feed fetch field fill filter
 finite fire fit flag flash flat flatten flip float flow fold footer force form formal format fraction frame free
 frequent gain gap gather git glance global goal grab grade grant gray green grey grid ground group grow guard guide
 habit halt handler harm head header health height hide hint history hit hole home horizontal host hot hover human
 hundred hurt icon id ideal identical identify idle ignore image impact imply indent independent index indicate
 individual info information inherit inline inner insert inspect install instance instant instruction integer intend
 interact interface internal interval introduce invalid invoke isolate item iterate java javascript job join json jump
 key keyword kick kill label lack lambda land language launch layer layout leak legal length lesson letter level
 library life lift light limit link listen literal load local location lock logic lookup loop loose loss loud lowercase
 machine main maintain manual map margin mark mask master match material math max maximum measure medium meeting member
 memory menu message million min minimum mirror mix mode model modify mount mouse multiple namespace narrow native
 natural navigate negative nest network night nine node noise notion null numeric object observe obtain offer office
 omit operate opposite order organize outcome outer outline outside overflow overlap overlay override pack package pad
 page pair panel paper paragraph parameter parent parenthesis parse partial pass path pattern pause pay peak pending
 percent perform period permanent permit persist phase pin pixel platform play player plot pointer policy pop popular
 portion position post potential power practice precise predict prefix preserve press pressure preview primary priority
 private process product progress promise prompt property protect prove public pull pure purpose python quality query
 quiet quote raise random range rank rate ratio raw react receive record recover recursion red redo refactor refer
 reflect refresh refuse regex region register reject reload remainder remote rename render reorder reply report
 represent request reserve reset resize resource respect respond response restore restrict resume retain reveal reverse
 review rewrite rise risk role roll room root rotate round route routine row rule sample save scale scan scene scope
 score scratch screen screenshot scroll search section seek segment select semicolon sense sentence separate sequence
 series serve server service session setup seven shadow shape share sheet shell shift shrink shut sidebar sign signal
 signature silent simplify site six size sketch skip sleep slice slide slot slow smooth soft source space span spare
 speed spelling spin split spread square stable stack stage standard state statement static status steady stick storage
 store story stream stretch strict strip strong struct structure style subject submit substitute success suffix sum
 summarise summary supply support surface suspect swap sweep switch symbol sync syntax system tab table tag tail tap
 target task team temp template temporary ten term terminal test theory thick thin thousand throw tick tie tight tip
 title toggle token tool tooltip topic touch trace track traffic train transfer transform transition treat tree trick
 trigger trim trivial true trust tuple twenty twice type typescript typo ui undefined unique unit unknown unused upper
 uppercase url util valid vary version vertical view visible visit visual wake walk warm warn waste watch weak web
 weight white whitespace wide widget width win window wire world wrap wrapper yellow yield zero zone zoom
"""
_NAMES = {"pull request": "pr", "Pull request": "pr", "C++": "cpp ", "C#": "csharp "}


def is_everyday(term: str) -> bool:
    return _is_listed(_EVERYDAY, term)


def is_common(term: str) -> bool:
    return _is_listed(_COMMON, term)


def abbreviated(text: str) -> str:
    """The text with one plain word for each name that is not one."""
    for name, word in _NAMES.items():
        text = text.replace(name, word)
    return text


def opening(term: str) -> str:
    """How every word with this stem begins: a stem's last `i` or `e` may have been put there."""
    return term[:-1] if len(term) > 2 and term[-1] in "ie" else term


def _is_listed(words: str, term: str) -> bool:
    start = f" {opening(term)}"
    at = words.find(start)
    while at >= 0:
        word = words[at + 1 : at + 21].split(None, 1)[0]
        if word == term or (len(term) > 1 and stem(word) == term):
            return True
        at = words.find(start, at + 1)
    return False
