extends RefCounted
# Waits for a signal or a coroutine on behalf of `waiter.rs`, which has this text built in.
#
# It is GDScript because a signal may come on any thread. It stands between a coroutine and each
# signal that it awaits, which is the only way to learn what that is, and to stop it there.

@warning_ignore_start("inferred_declaration", "return_value_discarded", "unsafe_call_argument")
@warning_ignore_start("unsafe_method_access", "unsafe_property_access")

# As in `waiter.rs`.
enum Moment { RESUMING, RESUMED, STEPPED }

const _LONGER_THAN_ANY_TWEEN := 1e9
const _MOST_HURRIED_AT_ONCE := 100
const _STOPPED := &"_stagecue_stopped"

## It is called with each [enum Moment] that comes on the main thread.
var observer: Callable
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
var _step_began := 0
var _next_sample := 0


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


func step(seconds: float) -> void:
	# Stepping it resumes the coroutine, which would drop it.
	var tween := _tween
	if tween and tween.is_valid():
		tween.custom_step(seconds)


# A slow start moves nothing, so each step of a tween is sampled a few times, ever more rarely.
func take_turn_to_sample() -> bool:
	var age := Engine.get_process_frames() - _step_began
	if is_over or not _tween or not _tween.is_running() or age < _next_sample:
		return false
	_next_sample = 4 * (age + 1)
	return true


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
	_lay_aside(_suspended)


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
	var is_outermost := _resumptions_under_way == 0
	if is_outermost:
		_tell(Moment.RESUMING)
	_resumptions_under_way += 1
	var next: Variant = resume.callv(args)
	_resumptions_under_way -= 1
	if _is_coroutine(next) and not _has_let_go:
		_stand_in_for(next)
	if is_outermost:
		_tell(Moment.RESUMED)


func _tell(moment: Moment) -> void:
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		observer.call(moment)


func _begin_step() -> void:
	_step_began = Engine.get_process_frames()
	_next_sample = 0


func _on_step_finished(_index: int) -> void:
	_begin_step()
	_tell(Moment.STEPPED)


func _finish(...args: Array) -> void:
	result = args[0] if args else null
	is_over = true


func _hurry_awaited() -> void:
	var source := _awaited.get_object()
	if _tween:
		if _tween.get_loops_left() >= 0:
			step(_LONGER_THAN_ANY_TWEEN)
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
	if _tween and not _tween.step_finished.is_connected(_on_step_finished):
		_tween.step_finished.connect(_on_step_finished)
		_begin_step()


# For a signal that will never come.
static func abandon(awaited: Signal) -> void:
	for connection: Dictionary in awaited.get_connections():
		# Godot takes an untyped call that gives a coroutine for a missing `await`.
		var listener: Callable = connection.callable
		if _is_coroutine(listener.get_object()):
			_lay_aside([listener.get_object()])


# Godot frees a coroutine's variables only if it outlives its object.
static func _lay_aside(coroutines: Array) -> void:
	var stopped: Array = Engine.get_main_loop().get_meta(_STOPPED, [])
	Engine.get_main_loop().set_meta(_STOPPED, (stopped + coroutines).filter(_can_resume))


static func _can_resume(coroutine: Object) -> bool:
	return coroutine.is_valid(true)


static func _is_coroutine(value: Variant) -> bool:
	return is_instance_valid(value) and value.is_class("GDScriptFunctionState")
