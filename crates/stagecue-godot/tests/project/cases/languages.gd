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


func test_a_message_chooses_by_a_variable_that_its_line_does_not_show() -> void:
	listen()
	write("lang/fr.ftl", "lineu003aready = { $gender ->\n [f] Prête\n *[m] Prêt\n}\n")
	yarn('<<declare $gender = "m">>', "another.yarn")
	TranslationServer.set_locale("fr")
	start(yarn('<<declare $gender = "f">>\nReady #line:ready'))
	check(heard, ["Prête"])


func test_the_backlog_reads_as_it_was_shown_though_a_variable_has_changed() -> void:
	listen()
	write("lang/fr.ftl", "lineu003aready = { $gender ->\n [f] Prête\n *[m] Prêt\n}\n")
	TranslationServer.set_locale("fr")
	start(yarn('<<declare $gender = "f">>\nReady #line:ready'))
	check(director.set_variable("$gender", "m"), OK)
	check(director.get_backlog()[0].text, "Prête")


func test_a_message_that_cannot_be_filled_in_is_shown_with_its_line() -> void:
	listen()
	write("lang/de.ftl", "\nmain-json-halt = Halt, { $nmae }!\n")
	TranslationServer.set_locale("de")
	start(gate())
	check_error("de.ftl:2", "nmae")
	check(heard, ["Halt, Ann!"])


func test_a_table_is_only_for_its_own_story() -> void:
	listen()
	var project := {"projectFileVersion": 3, "localisation": {"de": {"strings": "de.csv"}}}
	for row: Array in [["inn", "Hello", "Hallo"], ["jail", "Halt", "Stopp"]]:
		write(row[0] + "/de.csv", "language,id,text\nde,line:hi,%s\n" % row[2])
		write("%s/%s.yarnproject" % [row[0], row[0]], JSON.stringify(project))
		yarn(row[1] + " #line:hi", row[0] + "/main.yarn")
	TranslationServer.set_locale("de")
	start(folder + "/jail/main.yarn")
	check(heard, ["Stopp"])


func test_a_story_in_a_new_place_does_not_move_a_root_that_has_translations() -> void:
	var story := graph([say("Hi", "hi")], {}, "tale/act/main.json")
	write("tale/lang/fr.ftl", "act-main-json-hi = Salut")
	var stray := yarn("Lost", "stray.yarn")
	listen()
	director.root = ""
	TranslationServer.set_locale("fr")
	start(story)
	check(heard, ["Salut"])
	check_failed(director.play(stray), "is outside")
