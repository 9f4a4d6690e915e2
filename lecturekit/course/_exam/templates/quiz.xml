<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ ("<div>" ~ html ~ "</div>") | portable }}</mattext></material>{% endmacro %}
{% macro facts(type, points) %}
<itemmetadata><qtimetadata>
  <qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ type }}</fieldentry></qtimetadatafield>
  <qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ points | plain }}</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
{% endmacro %}
{% macro feedback(ident, html) %}<itemfeedback ident="{{ ident }}"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>{% endmacro %}
{% macro shown_if(ident) %}<respcondition continue="Yes"><conditionvar>{{ caller() }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ ident }}"/></respcondition>{% endmacro %}
{% macro outcomes() %}<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>{% endmacro %}
{% macro item(ident, title, problem, part, points) %}
{% set options = part.get("options", []) %}
<item ident="{{ ident }}" title="{{ title }}">
{{ facts("multiple_choice_question" if options else "numerical_question", points) }}
<presentation>
{% set typing = "" if options else "<p>Type the number in digits, with your keyboard's hyphen for a minus, and the decimal mark of your language in Canvas. Do not type a fraction or a percent sign.</p>" %}
  {{ material(problem.statement ~ "<p>" ~ part.question ~ " " ~ part.hint ~ "</p><hr>" ~ exam.instructions | markdown ~ typing) }}
{% if options %}
  <response_lid ident="response1" rcardinality="Single"><render_choice>
{% for option in options %}
    <response_label ident="option{{ loop.index }}">{{ material(option) }}</response_label>
{% endfor %}
  </render_choice></response_lid>
{% else %}
  <response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing>
  {{ outcomes() }}
  {% call shown_if("general_fb") %}<other/>{% endcall %}
{% for wrong, advice in part.slips if options %}
{% set option = "option" ~ (options.index(wrong) + 1) %}
  {% call shown_if(option ~ "_fb") %}<varequal respident="response1">{{ option }}</varequal>{% endcall %}
{% endfor %}
  <respcondition continue="No"><conditionvar>
{% if options %}
    <varequal respident="response1">option{{ options.index(part.right) + 1 }}</varequal>
{% else %}
    <or><varequal respident="response1">{{ part.value | plain }}</varequal><and>
      <vargte respident="response1">{{ part.low | plain }}</vargte>
      <varlte respident="response1">{{ part.high | plain }}</varlte>
    </and></or>
{% endif %}
  </conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
{% if part.slips and not options %}
  {% call shown_if("general_incorrect_fb") %}<other/>{% endcall %}
{% endif %}
</resprocessing>
{{ feedback("general_fb", problem | working) }}
{# Canvas counts every number that a question lists as right, so its slips go into one comment. #}
{% if part.slips and not options %}
{% set lines = [] %}
{% for wrong, advice in part.slips %}{{ lines.append("<p>If you got " ~ wrong | digits(part.places) ~ ": " ~ advice ~ "</p>") or "" }}{% endfor %}
{{ feedback("general_incorrect_fb", "".join(lines)) }}
{% endif %}
{% for wrong, advice in part.slips if options %}
{{ feedback("option" ~ (options.index(wrong) + 1) ~ "_fb", advice) }}
{% endfor %}
</item>
{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ name }}" title="{{ exam.title }}">
<section ident="root_section">
{% for question in exam.questions %}
{% set number = loop.index %}
{% if "written" in question %}
<item ident="{{ name }}_{{ number }}" title="Question {{ number }}">
{{ facts("essay_question", question.points) }}
<presentation>
  {{ material(question.written | markdown ~ "<hr>" ~ exam.instructions | markdown) }}
  <response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
</presentation>
<resprocessing>{{ outcomes() }}<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition></resprocessing>
</item>
{% else %}
{% set problems = question.problems | map("as_html") | list %}
{% set parts = problems[0].answers | length %}
{% for place in range(parts) %}
{% set ident, title = name ~ "_" ~ number ~ "_" ~ place, "Question " ~ number ~ "abcdefghijklmnopqrstuvwxyz"[place] %}
<section ident="{{ ident }}" title="{{ title }}: {{ question.title }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>{{ (question.points / parts) | plain }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for problem in problems %}
{{ item(ident ~ "_" ~ loop.index, title, problem, problem.answers[place], question.points / parts) }}
{% endfor %}
</section>
{% endfor %}
{% endif %}
{% endfor %}
</section>
</assessment>
</questestinterop>
