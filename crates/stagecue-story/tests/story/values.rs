use stagecue_story::Value;

#[test]
fn an_f32_is_the_number_that_it_is_written_as() {
    assert_eq!(Value::from(0.1_f32), Value::Float(0.1));
    for number in [0.1_f32, 16_777_216.0, f32::MAX, f32::MIN_POSITIVE, -3.3] {
        assert_eq!(Value::from(number).get(), Some(number));
    }
}
