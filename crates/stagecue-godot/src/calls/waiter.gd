extends RefCounted
# Waits for a signal or a coroutine on behalf of `waiter.rs`, which has this text built in.
#
# It is GDScript because a signal may come on any thread. It stands between a coroutine and each
# signal that it awaits, which is the only way to learn what that is, and to stop it there.

@warning_ignore_start("inferred_declaration", "return_value_discarded", "unsafe_call_argument")
@warning_ignore_start("unsafe_method_access", "unsafe_property_access")

const _LONGER_THAN_ANY_TWEEN := 1e9
const _MOST_HURRIED_AT_ONCE := 100
const _STOPPED := &"_stagecue_stopped"

var is_over := false
var result: Variant

# The innermost, for a coroutine that awaits another.
var _awaited: Signal
var _suspended: Array[Object] = []
var _tween: Tween
var _paused: Tween
var _resumptions := 0
var _resumptions_under_way := 0
var _has_let_go := false


func wait_for(awaited: Signal) -> void:
	if awaited.get_object() and awaited.connect(_finish, CONNECT_ONE_SHOT) == OK:
		_note(awaited)


func follow(coroutine: Object) -> void:
	wait_for(Signal(coroutine, &"completed"))
	_stand_in_for(coroutine)


func is_lost() -> bool:
	if is_over or _resumptions_under_way > 0:
		return false
	var source := _awaited.get_object()
	if source is Tween and not source.is_valid():
		return true
	return source == null or not _suspended.all(_can_resume)


func hurry() -> void:
	for _step in _MOST_HURRIED_AT_ONCE:
		var before := _resumptions
		_hurry_awaited()
		if is_over or _resumptions == before:
			return


func set_paused(is_paused: bool) -> void:
	var tween := _tween if is_paused else null
	if tween == _paused:
		return
	if _paused and _paused.is_valid():
		_paused.play()
	if tween:
		tween.pause()
	_paused = tween


# A coroutine that is running has asked for this itself, and goes on.
func stop() -> void:
	if is_over or _resumptions_under_way > 0:
		return
	var source := _awaited.get_object()
	if _tween:
		_tween.kill()
	elif source is StagecueClaim:
		source.rescind()
	for connection in get_incoming_connections():
		connection.signal.disconnect(connection.callable)
	_note(Signal())
	# Godot frees a coroutine's variables only if it outlives its object.
	var stopped: Array = Engine.get_main_loop().get_meta(_STOPPED, [])
	Engine.get_main_loop().set_meta(_STOPPED, (stopped + _suspended).filter(_can_resume))


# Leaves the coroutine to Godot again.
func let_go() -> void:
	_has_let_go = true
	set_paused(false)
	for connection in get_incoming_connections():
		var bound: Array = connection.callable.get_bound_arguments()
		connection.signal.disconnect(connection.callable)
		if bound and _can_resume(bound[0]):
			connection.signal.connect(bound[1], CONNECT_ONE_SHOT)


func _stand_in_for(coroutine: Object) -> void:
	_suspended.append(coroutine)
	for connection in coroutine.get_incoming_connections():
		var awaited: Signal = connection.signal
		awaited.disconnect(connection.callable)
		awaited.connect(_resume.bind(coroutine, connection.callable), CONNECT_ONE_SHOT)
		if _is_coroutine(awaited.get_object()):
			_stand_in_for(awaited.get_object())
		else:
			_note(awaited)


func _resume(...args: Array) -> void:
	var resume: Callable = args.pop_back()
	var coroutine: Object = args.pop_back()
	if not _can_resume(coroutine):
		return
	_suspended.erase(coroutine)
	# The coroutine may load a save, and so drop the last other reference.
	var _kept := self
	_note(Signal())
	_resumptions += 1
	_resumptions_under_way += 1
	var next: Variant = resume.callv(args)
	_resumptions_under_way -= 1
	if _is_coroutine(next) and not _has_let_go:
		_stand_in_for(next)


func _finish(...args: Array) -> void:
	result = args[0] if args else null
	is_over = true


func _hurry_awaited() -> void:
	var source := _awaited.get_object()
	# Stepping it resumes the coroutine, which would drop it.
	var tween := _tween
	if tween:
		if tween.is_valid() and tween.get_loops_left() >= 0:
			tween.custom_step(_LONGER_THAN_ANY_TWEEN)
	elif source is SceneTreeTimer:
		source.time_left = 0.0
	elif source is StagecueClaim:
		source.complete()
	elif source is AnimationPlayer and _awaited.get_name() == &"animation_finished":
		if source.is_playing() and source.get_playing_speed() != 0.0:
			source.advance(source.current_animation_length / absf(source.get_playing_speed()))


func _note(awaited: Signal) -> void:
	_awaited = awaited
	_tween = awaited.get_object() as Tween if awaited.get_name() == &"finished" else null
	# Godot does not tell a tweener's tween. In `await create_tween().….finished` it is the newest.
	var tree := Engine.get_main_loop() as SceneTree
	if tree and awaited.get_object() is Tweener:
		_tween = tree.get_processed_tweens().pop_back()


static func _can_resume(coroutine: Object) -> bool:
	return coroutine.is_valid(true)


static func _is_coroutine(value: Variant) -> bool:
	return is_instance_valid(value) and value.is_class("GDScriptFunctionState")
