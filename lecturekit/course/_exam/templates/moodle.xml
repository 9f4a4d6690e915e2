<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for question in exam.questions %}
{% set label = "%02d " | format(loop.index) ~ question.get("title", "Written") %}
  <question type="category">
    {# In a category's name, a slash is doubled. #}
    <category><text>$course$/top/{{ exam.title | replace("/", "//") }}/{{ label | replace("/", "//") }}</text></category>
  </question>
{% if "written" in question %}
  <question type="essay">
    <name><text>{{ label }}</text></name>
    <questiontext format="html"><text>{{ (question.written | markdown ~ "<hr>" ~ exam.instructions | markdown) | portable | cdata | safe }}</text></questiontext>
    <defaultgrade>{{ question.points | plain }}</defaultgrade>
    <responseformat>editor</responseformat>
    <graderinfo format="html"><text>{{ question.answer | markdown | portable | cdata | safe }}</text></graderinfo>
  </question>
{% endif %}
{% for problem in question.get("problems", []) | map("as_html") %}
  <question type="cloze">
    <name><text>{{ label }}, variant {{ loop.index }}</text></name>
    <questiontext format="html"><text>{{ problem | cloze | cdata | safe }}</text></questiontext>
    <generalfeedback format="html"><text>{{ problem | working | portable | cdata | safe }}</text></generalfeedback>
    <defaultgrade>{{ question.points | plain }}</defaultgrade>
  </question>
{% endfor %}
{% endfor %}
</quiz>
