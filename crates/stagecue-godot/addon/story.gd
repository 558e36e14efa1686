@tool
@icon("icons/story.svg")
class_name StagecueStory
extends Resource
## A graph, a Yarn file or an exported ink story.
##
## Give it to [method StagecueDirector.play]. It only stands for its file, which the director reads.
## Opening it in the FileSystem dock starts [code]stagecue-editor[/code].
