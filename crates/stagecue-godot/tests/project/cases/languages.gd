extends Case

const FRENCH := """
speaker-Guard = Garde
main-json-halt = Halte, { $name } !
main-json-ask = Alors ?
    .pay = Payer
"""


func gate() -> String:
	write("lang/fr.ftl", FRENCH)
	var halt := say("Halt, {name}!", "halt").merged({"speaker": "Guard"})
	return graph([halt, ask(["pay"], {"prompt": "Well?"})], {"name": "Ann"})


func test_text_follows_the_nearest_locale() -> void:
	listen()
	TranslationServer.set_locale("fr_CA")
	start(gate())
	check([line.speaker, line.speaker_id], ["Garde", "Guard"])
	next()
	check([choice.prompt.text, choice.follows.text], ["Alors ?", "Halte, Ann !"])
	responder.pick("pay")
	tick()
	check(heard, ["Halte, Ann !", "Payer"])
	check(director.get_backlog()[1].text, "Payer")
	TranslationServer.set_locale("de")
	check(director.get_backlog()[1].text, "Pay")


func test_an_open_line_changes_language_in_a_paused_game() -> void:
	listen()
	start(gate())
	get_tree().paused = true
	TranslationServer.set_locale("fr")
	await line.changed
	check([line.text, responder.is_open()], ["Halte, Ann !", true])


func test_yarn_has_its_own_tables() -> void:
	listen()
	var project := {"projectFileVersion": 3, "sourceFiles": ["*.yarn"], "baseLanguage": "en"}
	project.localisation = {"de": {"strings": "de.csv"}}
	yarn("Hello #line:hi")
	write("de.csv", "language,id,text\nde,line:hi,Hallo\n")
	TranslationServer.set_locale("de_AT")
	start(write("inn.yarnproject", JSON.stringify(project)))
	check(heard, ["Hallo"])


func test_a_faulty_translation_is_shown_and_the_source_is_used() -> void:
	listen()
	write("lang/de.ftl", "a = b\n= oops\n")
	TranslationServer.set_locale("de")
	start(gate())
	check_error("de.ftl:2")
	check(heard, ["Halt, Ann!"])
