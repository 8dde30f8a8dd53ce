<?php
// What an administrator, a teacher or a student does outside the web service: php actions.php CODE ACTION JSON.
// stand_in.py has the same actions.

define('CLI_SCRIPT', true);
require($argv[1] . '/config.php');
require_once($CFG->libdir . '/testing/generator/lib.php');
require_once($CFG->libdir . '/gradelib.php');
require_once($CFG->dirroot . '/mod/assign/locallib.php');
require_once($CFG->dirroot . '/mod/assign/lib.php');

function assignment_of($given) {
    [$course, $cm] = get_course_and_cm_from_cmid($given->cmid, 'assign');
    return new assign(context_module::instance($cm->id), $cm, $course);
}

function open_the_service($given) {
    global $CFG;
    require_once($CFG->libdir . '/adminlib.php');
    set_config('enablewebservices', 1);
    (new admin_setting_enablemobileservice('enablemobilewebservice', '', '', 0))->write_setting('1');
}

function set_login($given) {
    set_config('typeoflogin', $given->by_browser ? 2 : 1, 'tool_mobile');
}

// Returns the page's id and, by login, each person's id and token.
function create($given) {
    global $DB;
    $generator = new testing_data_generator();
    $course = $generator->create_course(['shortname' => uniqid()]);
    $service = $DB->get_record('external_services', ['shortname' => 'moodle_mobile_app']);
    $people = [];
    $groups = [];
    foreach ($given->people as $person) {
        $user = $DB->get_record('user', ['username' => $person->login]) ?: $generator->create_user([
            'username' => $person->login, 'firstname' => $person->first, 'lastname' => $person->last,
            'email' => "$person->login@example.edu",
        ] + ($person->role == 'student' ? [] : ['password' => 'Senha-1']));
        $generator->enrol_user($user->id, $course->id, $person->role);
        if ($person->group) {
            $groups[$person->group] ??= $generator->create_group(['courseid' => $course->id, 'name' => $person->group]);
            groups_add_member($groups[$person->group]->id, $user->id);
        }
        $token = \core_external\util::generate_token(EXTERNAL_TOKEN_PERMANENT, $service, $user->id, context_system::instance());
        $people[$person->login] = ['id' => (int) $user->id, 'token' => $token];
    }
    $made = $generator->create_module('assign', ['course' => $course->id] + (array) $given->settings + [
        'assignsubmission_file_enabled' => 1, 'assignsubmission_file_maxfiles' => 5,
        'assignsubmission_file_maxsizebytes' => 0, 'assignsubmission_onlinetext_enabled' => 1,
    ]);
    return ['cmid' => (int) $made->cmid, 'id' => (int) $made->id, 'people' => $people];
}

// Makes the last submission seem to have come in at that time.
function backdate($given) {
    global $DB;
    $submission = assignment_of($given)->get_user_submission($given->user, false);
    $DB->set_field('assign_submission', 'timemodified', $given->time, ['id' => $submission->id]);
}

function extend($given) {
    assignment_of($given)->save_user_extension($given->user, $given->time);
}

function override_due_date($given) {
    global $DB;
    $id = assignment_of($given)->get_instance()->id;
    $DB->insert_record('assign_overrides', ['assignid' => $id, 'userid' => $given->user, 'duedate' => $given->time]);
    cache::make('mod_assign', 'overrides')->purge();
}

function lock_grade($given) {
    global $DB;
    $item = assignment_of($given)->get_grade_item();
    $grade = $item->get_grade($given->user, true);
    $DB->set_field('grade_grades', 'locked', $given->locked ? time() : 0, ['id' => $grade->id]);
}

function hide_grade($given) {
    assignment_of($given)->get_grade_item()->set_hidden(1);
}

function use_rubric($given) {
    global $CFG;
    require_once($CFG->dirroot . '/grade/grading/lib.php');
    get_grading_manager(assignment_of($given)->get_context(), 'mod_assign', 'submissions')->set_active_method('rubric');
}

function revert($given) {
    assignment_of($given)->revert_to_draft($given->user);
}

function remove($given) {
    global $DB;
    \core\session\manager::set_user($DB->get_record('user', ['id' => $given->user]));
    assignment_of($given)->remove_submission($given->user);
}

function blind_number($given) {
    return (int) assignment_of($given)->get_uniqueid_for_user($given->user);
}

function reopen($given) {
    $assignment = assignment_of($given);
    (fn() => $this->add_attempt($given->user))->call($assignment);
}

function release($given) {
    $assignment = assignment_of($given);
    $flags = $assignment->get_user_flags($given->user, true);
    $flags->workflowstate = 'released';
    $assignment->update_user_flags($flags);
    $assignment->update_grade($assignment->get_user_grade($given->user, true));
}

function reveal($given) {
    assignment_of($given)->reveal_identities();
}

function expire($given) {
    global $DB;
    $DB->set_field('external_tokens', 'validuntil', 1, ['token' => $given->token]);
}

// Sends those that are waiting, and returns how many that student has had about this assignment.
function notifications($given) {
    global $DB;
    sleep(1); // The task leaves out a grade of this very second.
    assign::cron();
    $about = $DB->sql_like('contexturl', '?');
    return $DB->count_records_select('notifications', "useridto = ? AND useridfrom != useridto AND useridfrom > 0 AND $about",
        [$given->user, "%view.php?id=$given->cmid"]);
}

function gradebook($given) {
    $grade = assignment_of($given)->get_grade_item()->get_grade($given->user, false)->finalgrade;
    return $grade === null ? null : (float) $grade;
}

\core\session\manager::set_user(get_admin());
$result = $argv[2](json_decode($argv[3]));
echo "\n" . json_encode($result) . "\n";
